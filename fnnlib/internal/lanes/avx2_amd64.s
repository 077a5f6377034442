#include "textflag.h"

#define W 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

// Go calls the narrow kernel, which passes the call on where it can.
#define KERNEL(narrow, wide, arguments) \
	TEXT narrow(SB), NOSPLIT, $0-arguments; \
	CMPB ·hasAVX512(SB), $0;                \
	JEQ  2(PC);                             \
	JMP  wide(SB)

// REPLACE sets p to value where a < b. It may overwrite V6 and spare.
#define REPLACE(a, b, value, p, spare) \
	VCMPPD       $1, b, a, spare; \
	VBROADCASTSD value, V6;       \
	VBLENDVPD    spare, V6, p, p

#include "kernels_amd64.h"

// ROW points a register at one of four rows, which must have R8 values.
#define ROW(at, base) CMPQ (at+8)(SI), R8; JNE fail; MOVQ (at)(SI), base

// COLUMN stores a column. It leaves NaN in Y8 unless the values are finite.
#define COLUMN(values) VMOVUPD values, (BX); VSUBPD values, values, values; VORPD values, Y8, Y8; ADDQ $BLOCK, BX

// func gatherVector(columns []Block, rows [][]float64) (ok bool)
TEXT ·gatherVector(SB), NOSPLIT, $0-49
	MOVQ   columns_base+0(FP), DI
	MOVQ   columns_len+8(FP), R8
	MOVQ   rows_base+24(FP), SI
	MOVQ   rows_len+32(FP), CX
	VXORPD Y8, Y8, Y8

rows:
	ROW(0, R9); ROW(24, R10); ROW(48, R11); ROW(72, R12)
	MOVQ DI, BX
	XORQ AX, AX
	LEAQ -1(R8), DX
	JMP  more

two:
	VMOVUPD     (R9)(AX*8), X0
	VMOVUPD     (R10)(AX*8), X1
	VINSERTF128 $1, (R11)(AX*8), Y0, Y0
	VINSERTF128 $1, (R12)(AX*8), Y1, Y1
	VUNPCKLPD   Y1, Y0, Y2
	VUNPCKHPD   Y1, Y0, Y3
	COLUMN(Y2)
	COLUMN(Y3)
	ADDQ        $2, AX

more:
	CMPQ        AX, DX
	JLT         two
	JGT         next
	VMOVSD      (R9)(AX*8), X0
	VMOVSD      (R11)(AX*8), X1
	VMOVHPD     (R10)(AX*8), X0, X0
	VMOVHPD     (R12)(AX*8), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	COLUMN(Y0)

next:
	ADDQ   $96, SI
	ADDQ   $32, DI
	SUBQ   $4, CX
	JGT    rows
	VPTEST Y8, Y8

fail:
	SETEQ ok+48(FP)
	VZEROUPPER
	RET

// func cutAndMergeVector(merged, degrees []float64, strength float64)
TEXT ·cutAndMergeVector(SB), NOSPLIT, $0-56
	MOVQ         merged_base+0(FP), DI
	MOVQ         degrees_base+24(FP), SI
	MOVQ         degrees_len+32(FP), CX
	VBROADCASTSD strength+48(FP), Y1
	JMP          more

loop:
	VMINPD  (SI)(CX*8), Y1, Y0
	VMAXPD  (DI)(CX*8), Y0, Y0
	VMOVUPD Y0, (DI)(CX*8)

more:
	SUBQ $4, CX
	JGE  loop
	VZEROUPPER
	RET

// func momentsVector(degrees, points []float64) (moment, mass float64)
TEXT ·momentsVector(SB), NOSPLIT, $0-64
	MOVQ   degrees_base+0(FP), SI
	MOVQ   degrees_len+8(FP), CX
	MOVQ   points_base+24(FP), DI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	JMP    more

loop:
	VMOVUPD (SI), Y2
	VADDPD  Y2, Y1, Y1
	VMULPD  (DI), Y2, Y2
	VADDPD  Y2, Y0, Y0
	ADDQ    $32, SI
	ADDQ    $32, DI

more:
	SUBQ         $4, CX
	JGE          loop
	VEXTRACTF128 $1, Y0, X2
	VEXTRACTF128 $1, Y1, X3
	VADDPD       X2, X0, X0
	VADDPD       X3, X1, X1
	VHADDPD      X1, X0, X0
	VMOVLPD      X0, moment+48(FP)
	VMOVHPD      X0, mass+56(FP)
	VZEROUPPER
	RET
