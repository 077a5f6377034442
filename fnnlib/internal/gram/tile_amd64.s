#include "go_asm.h"
#include "textflag.h"

#define ZERO(left, right) \
	VXORPD left, left, left; \
	VXORPD right, right, right

#define SUM(at, scale, left, right) \
	VBROADCASTSD at, scale;       \
	VFMADD231PD  Y8, scale, left; \
	VFMADD231PD  Y9, scale, right

#define STORE(left, right) \
	VFMADD213PD (DI), Y8, left;    \
	VFMADD213PD 32(DI), Y8, right; \
	VMOVUPD     left, (DI);        \
	VMOVUPD     right, 32(DI);     \
	ADDQ        DX, DI

// func addTileAVX2(c, a, b *float64, by *strides, rows int, sign float64)
TEXT ·addTileAVX2(SB), NOSPLIT, $0-48
	MOVQ c+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ by+24(FP), AX
	MOVQ rows+32(FP), CX
	MOVQ strides_c(AX), DX
	MOVQ strides_a(AX), R8
	MOVQ strides_b(AX), R9
	MOVQ strides_along(AX), R10
	SHLQ $3, DX
	LEAQ (R10)(R10*2), R11
	LEAQ (R10)(R10*1), R12
	ZERO(Y0, Y1)
	ZERO(Y2, Y3)
	ZERO(Y4, Y5)
	ZERO(Y6, Y7)

row:
	VMOVUPD (BX), Y8
	VMOVUPD 32(BX), Y9
	SUM((SI), Y10, Y0, Y1)
	SUM((SI)(R10*8), Y11, Y2, Y3)
	SUM((SI)(R12*8), Y12, Y4, Y5)
	SUM((SI)(R11*8), Y13, Y6, Y7)
	LEAQ    (SI)(R8*8), SI
	LEAQ    (BX)(R9*8), BX
	DECQ    CX
	JNZ     row

	VBROADCASTSD sign+40(FP), Y8
	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	VZEROUPPER
	RET
