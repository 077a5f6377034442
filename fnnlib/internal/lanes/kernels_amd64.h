// The kernels, for registers V0 to V15 of W bytes. The file that includes this
// one defines those, KERNEL and REPLACE.

// A block is 768 bytes. AX is the offset in it.
#define BLOCK 768
#define UNTIL(end, vectors, label) ADDQ $(vectors*W), AX; CMPQ AX, end; JLT label; VZEROUPPER; RET
#define NEXT(vectors, label) UNTIL($BLOCK, vectors, label)

// VALUES loads the slice dst, with its bytes in CX.
#define VALUES MOVQ dst_base+0(FP), DI; MOVQ dst_len+8(FP), CX; SHLQ $3, CX

// One step of Horner's rule for two vectors: V2 = V2·V0 + c and V3 = V3·V1 + c.
#define HORNER(c) VBROADCASTSD c, V6; VFMADD213PD V6, V0, V2; VFMADD213PD V6, V1, V3

// func negativeSquareVector(dst, x *Block, centre, width float64)
KERNEL(·negativeSquareVector, ·negativeSquareWide, 32)
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	VBROADCASTSD centre+16(FP), V1
	VBROADCASTSD width+24(FP), V2
	VXORPD       V3, V3, V3
	XORQ         AX, AX

loop:
	VMOVUPD (SI)(AX*1), V0
	VSUBPD  V1, V0, V0
	VDIVPD  V2, V0, V0
	VMULPD  V0, V0, V0
	VSUBPD  V0, V3, V0
	VMOVUPD V0, (DI)(AX*1)
	NEXT(1, loop)

// REDUCE splits the value at offset into k·ln 2 + r.
#define REDUCE(offset, r, k) \
	VMAXPD      (offset)(DI)(AX*1), V8, r; \
	VMINPD      V9, r, r;                \
	VMOVAPD     V11, k;                  \
	VFMADD231PD V10, r, k;               \
	VSUBPD      V11, k, k;               \
	VFMADD231PD V12, k, r;               \
	VFMADD231PD V13, k, r

// SCALE stores p·2^k at offset.
#define SCALE(offset, p, k) \
	VADDPD  V14, k, k;   \
	VPSRLQ  $1, k, V6;   \
	VPSUBQ  V6, k, k;    \
	VPSLLQ  $52, V6, V6; \
	VPSLLQ  $52, k, k;   \
	VMULPD  V6, p, p;    \
	VMULPD  k, p, p;     \
	VMOVUPD p, (offset)(DI)(AX*1)

// func expVector(dst []float64)
KERNEL(·expVector, ·expWide, 24)
	VALUES
	LEAQ         ·expConstants(SB), BX
	VBROADCASTSD 0(BX), V8
	VBROADCASTSD 8(BX), V9
	VBROADCASTSD 16(BX), V10
	VBROADCASTSD 24(BX), V11
	VBROADCASTSD 32(BX), V12
	VBROADCASTSD 40(BX), V13
	VBROADCASTSD 48(BX), V14
	LEAQ         ·expSeries(SB), BX
	XORQ         AX, AX

loop:
	REDUCE(0, V0, V4)
	REDUCE(W, V1, V5)
	VBROADCASTSD (BX), V2
	VMOVAPD      V2, V3
	HORNER(8(BX)); HORNER(16(BX)); HORNER(24(BX)); HORNER(32(BX)); HORNER(40(BX))
	HORNER(48(BX)); HORNER(56(BX)); HORNER(64(BX)); HORNER(72(BX)); HORNER(80(BX))
	HORNER(88(BX)); HORNER(96(BX)); HORNER(104(BX))
	SCALE(0, V2, V4)
	SCALE(W, V3, V5)
	UNTIL(CX, 2, loop)

// SPLIT takes |(x - centre)·scale| = 2^k·m. It stores s = (m - unit)/(m + unit) in
// dst, and in spare k, or ±huge for a distance out of range.
#define SPLIT(offset) \
	VMOVUPD      (offset)(SI)(AX*1), V0; \
	VSUBPD       V12, V0, V0;            \
	VMULPD       V13, V0, V0;            \
	VANDPD       V14, V0, V0;            \
	VPADDQ       V15, V0, V1;            \
	VPSRLQ       $52, V1, V5;            \
	VANDPD       V2, V1, V1;             \
	VPADDQ       V3, V1, V1;             \
	VADDPD       V4, V1, V6;             \
	VSUBPD       V4, V1, V1;             \
	VDIVPD       V6, V1, V1;             \
	VMOVUPD      V1, (offset)(DI)(AX*1); \
	VORPD        V10, V5, V5;            \
	VSUBPD       V11, V5, V5;            \
	REPLACE(V0, V8, 8(CX), V5, V1);      \
	REPLACE(V9, V0, 16(CX), V5, V1);     \
	VMOVUPD      V5, (offset)(DX)(AX*1)

// SPLITS is SPLIT for four vectors, given V10 to V15.
#define SPLITS(offset) \
	VBROADCASTSD ·logMasks+8(SB), V2; \
	VBROADCASTSD unit+40(FP), V4;     \
	VBROADCASTSD 40(CX), V3;          \
	VMULPD       V4, V3, V3;          \
	VBROADCASTSD 0(CX), V8;           \
	VBROADCASTSD most+56(FP), V9;     \
	SPLIT(offset); SPLIT(offset+W); SPLIT(offset+2*W); SPLIT(offset+3*W)

#define SQUARE(offset, r, p) VMOVUPD (offset)(DI)(AX*1), r; VMULPD r, r, r; VBROADCASTSD (BX), p

// HORNER4 is HORNER, and the same for V8 = V8·V4 + c and V9 = V9·V5 + c.
#define HORNER4(c) HORNER(c); VFMADD213PD V6, V4, V8; VFMADD213PD V6, V5, V9

// JOIN stores power·(k + p·s).
#define JOIN(offset, p) \
	VMOVUPD     (offset)(DX)(AX*1), V1;    \
	VFMADD132PD (offset)(DI)(AX*1), V1, p; \
	VMULPD      V7, p, p;                  \
	VMOVUPD     p, (offset)(DI)(AX*1)

// func logPowerVector(dst, x, spare *Block, centre, scale, unit, power, most float64)
KERNEL(·logPowerVector, ·logPowerWide, 64)
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         spare+16(FP), DX
	LEAQ         ·logSeries(SB), BX
	LEAQ         ·logConstants(SB), CX
	VBROADCASTSD centre+24(FP), V12
	VBROADCASTSD scale+32(FP), V13
	VBROADCASTSD power+48(FP), V7
	VBROADCASTSD ·logMasks+0(SB), V14
	VBROADCASTSD 24(CX), V10
	VBROADCASTSD 32(CX), V11
	XORQ         AX, AX

	// Adding the bits in V15 takes the least m, unit·√½, to 1.
	VBROADCASTSD unit+40(FP), V4
	VBROADCASTSD 40(CX), V3
	VBROADCASTSD 48(CX), V15
	VMULPD       V4, V3, V3
	VPSUBQ       V3, V15, V15
	SPLITS(0)

loop:
	// The next rows' divisions go on during these rows' series.
	CMPQ AX, $(BLOCK-4*W)
	JEQ  series
	SPLITS(4*W)

series:
	SQUARE(0, V0, V2); SQUARE(W, V1, V3); SQUARE(2*W, V4, V8); SQUARE(3*W, V5, V9)
	HORNER4(8(BX)); HORNER4(16(BX)); HORNER4(24(BX)); HORNER4(32(BX)); HORNER4(40(BX)); HORNER4(48(BX))
	JOIN(0, V2); JOIN(W, V3); JOIN(2*W, V8); JOIN(3*W, V9)
	NEXT(4, loop)

// func logisticVector(dst []float64)
KERNEL(·logisticVector, ·logisticWide, 24)
	VALUES
	VBROADCASTSD ·logisticConstants+0(SB), V6
	VBROADCASTSD ·logisticConstants+8(SB), V7
	VBROADCASTSD ·logisticConstants+16(SB), V8
	VBROADCASTSD ·pade+0(SB), V9
	VBROADCASTSD ·pade+8(SB), V10
	VBROADCASTSD ·pade+16(SB), V11
	VBROADCASTSD ·pade+24(SB), V12
	VBROADCASTSD ·pade+32(SB), V13
	VBROADCASTSD ·pade+40(SB), V14
	VBROADCASTSD ·pade+48(SB), V15
	XORQ         AX, AX

loop:
	// t = k + f, with V1 = 2^k, V0 = f and V2 = f²
	VMAXPD (DI)(AX*1), V6, V0
	VMINPD V7, V0, V0
	VADDPD V8, V0, V1
	VSUBPD V8, V1, V2
	VSUBPD V2, V0, V0
	VPSLLQ $52, V1, V1
	VMULPD V0, V0, V2

	// V3 = even and V4 = odd/f
	VMOVAPD     V9, V3
	VMOVAPD     V10, V4
	VFMADD213PD V11, V2, V3
	VFMADD213PD V12, V2, V4
	VFMADD213PD V13, V2, V3
	VFMADD213PD V14, V2, V4
	VFMADD213PD V15, V2, V3

	VMOVAPD      V3, V5
	VFNMADD231PD V0, V4, V5
	VFMADD231PD  V0, V4, V3
	VFMADD213PD  V5, V1, V3
	VDIVPD       V3, V5, V5
	VMOVUPD      V5, (DI)(AX*1)
	UNTIL(CX, 1, loop)

// func wholeBellVector(dst, x *Block, centre, scale, unitPower float64, slope int)
KERNEL(·wholeBellVector, ·wholeBellWide, 48)
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	VBROADCASTSD centre+16(FP), V2
	VBROADCASTSD scale+24(FP), V3
	VBROADCASTSD unitPower+32(FP), V4
	XORQ         AX, AX

loop:
	VMOVUPD (SI)(AX*1), V0
	VSUBPD  V2, V0, V0
	VMULPD  V3, V0, V0
	VMULPD  V0, V0, V0
	VMOVAPD V0, V1
	MOVQ    slope+40(FP), CX
	JMP     more

power:
	VMULPD V0, V1, V1

more:
	DECQ    CX
	JNZ     power
	VADDPD  V4, V1, V1
	VDIVPD  V1, V4, V1
	VMOVUPD V1, (DI)(AX*1)
	NEXT(1, loop)

#define PAIR(op, offset) VMOVUPD (offset)(SI)(AX*1), V0; op (offset)(DX)(AX*1), V0, V0; VMOVUPD V0, (offset)(DI)(AX*1)

// PAIRS is the body of a func(dst, a, b *Block).
#define PAIRS(op) \
	MOVQ dst+0(FP), DI;                                     \
	MOVQ a+8(FP), SI;                                       \
	MOVQ b+16(FP), DX;                                      \
	XORQ AX, AX;                                            \
loop:                                                       \
	PAIR(op, 0); PAIR(op, W); PAIR(op, 2*W); PAIR(op, 3*W); \
	NEXT(4, loop)

KERNEL(·sumVector, ·sumWide, 24)
	PAIRS(VADDPD)

KERNEL(·differenceVector, ·differenceWide, 24)
	PAIRS(VSUBPD)

KERNEL(·productVector, ·productWide, 24)
	PAIRS(VMULPD)

KERNEL(·quotientVector, ·quotientWide, 24)
	PAIRS(VDIVPD)

KERNEL(·leastVector, ·leastWide, 24)
	PAIRS(VMINPD)

// SHIFTED is the body of a func(dst, x *Block, origin, gain float64). It gives
// finish each vector of (x - origin)·gain, in V0.
#define SHIFTED(finish) \
	MOVQ         dst+0(FP), DI;     \
	MOVQ         x+8(FP), SI;       \
	VBROADCASTSD origin+16(FP), V1; \
	VBROADCASTSD gain+24(FP), V2;   \
	XORQ         AX, AX;            \
loop:                               \
	VMOVUPD      (SI)(AX*1), V0;    \
	VSUBPD       V1, V0, V0;        \
	VMULPD       V2, V0, V0;        \
	finish;                         \
	VMOVUPD      V0, (DI)(AX*1);    \
	NEXT(1, loop)

#define ADD_SQUARE VMULPD V0, V0, V0; VADDPD (DI)(AX*1), V0, V0

KERNEL(·shiftVector, ·shiftWide, 32)
	SHIFTED(NOP)

KERNEL(·addSquaresVector, ·addSquaresWide, 32)
	SHIFTED(ADD_SQUARE)

#define TERM(offset, value) VFMADD231PD (offset)(R10), V4, value

#define ACCUMULATE(offset, value) \
	VMOVUPD     (offset)(SI)(AX*1), V5;        \
	VMULPD      (offset)(R11)(AX*1), V5, V5;   \
	VMULPD      V6, V5, V5;                    \
	VFMADD213PD (offset)(DI)(AX*1), V5, value; \
	VADDPD      (offset)(DX)(AX*1), V5, V5;    \
	VMOVUPD     value, (offset)(DI)(AX*1);     \
	VMOVUPD     V5, (offset)(DX)(AX*1)

// func addRuleVector(sum, mass, a, b *Block, weight float64, terms []float64, x []Block)
KERNEL(·addRuleVector, ·addRuleWide, 88)
	MOVQ         sum+0(FP), DI
	MOVQ         mass+8(FP), DX
	MOVQ         a+16(FP), SI
	MOVQ         b+24(FP), R11
	VBROADCASTSD weight+32(FP), V6
	MOVQ         terms_base+40(FP), BX
	MOVQ         x_base+64(FP), R8
	MOVQ         x_len+72(FP), R9
	XORQ         AX, AX

loop:
	VBROADCASTSD (BX), V0
	VMOVAPD      V0, V1
	VMOVAPD      V0, V2
	VMOVAPD      V0, V3
	LEAQ         (R8)(AX*1), R10
	XORQ         CX, CX
	JMP          more

term:
	VBROADCASTSD 8(BX)(CX*8), V4
	TERM(0, V0); TERM(W, V1); TERM(2*W, V2); TERM(3*W, V3)
	ADDQ         $BLOCK, R10
	INCQ         CX

more:
	CMPQ CX, R9
	JLT  term
	ACCUMULATE(0, V0); ACCUMULATE(W, V1); ACCUMULATE(2*W, V2); ACCUMULATE(3*W, V3)
	NEXT(4, loop)
