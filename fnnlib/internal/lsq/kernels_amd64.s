#include "textflag.h"

// func rotateAVX2(a, b []float64, c, s float64)
TEXT ·rotateAVX2(SB), NOSPLIT, $0-64
	MOVQ         a_base+0(FP), SI
	MOVQ         a_len+8(FP), CX
	MOVQ         b_base+24(FP), DI
	VBROADCASTSD c+48(FP), Y0
	VBROADCASTSD s+56(FP), Y1

four:
	CMPQ         CX, $4
	JL           one
	VMOVUPD      (SI), Y2
	VMOVUPD      (DI), Y3
	VMULPD       Y0, Y2, Y4
	VMULPD       Y0, Y3, Y5
	VFMADD231PD  Y1, Y3, Y4
	VFNMADD231PD Y1, Y2, Y5
	VMOVUPD      Y4, (SI)
	VMOVUPD      Y5, (DI)
	ADDQ         $32, SI
	ADDQ         $32, DI
	SUBQ         $4, CX
	JMP          four

one:
	TESTQ        CX, CX
	JZ           done
	VMOVSD       (SI), X2
	VMOVSD       (DI), X3
	VMULSD       X0, X2, X4
	VMULSD       X0, X3, X5
	VFMADD231SD  X1, X3, X4
	VFNMADD231SD X1, X2, X5
	VMOVSD       X4, (SI)
	VMOVSD       X5, (DI)
	ADDQ         $8, SI
	ADDQ         $8, DI
	DECQ         CX
	JMP          one

done:
	VZEROUPPER
	RET

// Each macro handles twelve values of the column at DI, whose part of v is in a, b and c.
#define LOAD(at, a, b, c) \
	VMOVUPD (at)(DI), a;    \
	VMOVUPD (at+32)(DI), b; \
	VMOVUPD (at+64)(DI), c

#define DOT(at, a, b, c) \
	VFMADD231PD (at)(DI), a, Y12;    \
	VFMADD231PD (at+32)(DI), b, Y13; \
	VFMADD231PD (at+64)(DI), c, Y14

#define SUBTRACT(at, a, b, c) \
	LOAD(at, Y13, Y14, Y15);       \
	VFNMADD231PD a, Y12, Y13;      \
	VFNMADD231PD b, Y12, Y14;      \
	VFNMADD231PD c, Y12, Y15;      \
	VMOVUPD      Y13, (at)(DI);    \
	VMOVUPD      Y14, (at+32)(DI); \
	VMOVUPD      Y15, (at+64)(DI)

#define SCALE(at, a, b, c) \
	VMULPD (at)(DI), Y12, a;    \
	VMULPD (at+32)(DI), Y12, b; \
	VMULPD (at+64)(DI), Y12, c

// TOTAL sums Y12, Y13 and Y14 into the first value of X12.
#define TOTAL \
	VADDPD       Y13, Y12, Y12; \
	VADDPD       Y14, Y12, Y12; \
	VEXTRACTF128 $1, Y12, X13;  \
	VADDPD       X13, X12, X12; \
	VPERMILPD    $1, X12, X13;  \
	VADDSD       X13, X12, X12

// The bytes from one column to the next: those of a lanes.Block.
#define STRIDE 768

// func squaresAVX2(band *float64, columns int) float64
TEXT ·squaresAVX2(SB), NOSPLIT, $0-24
	MOVQ   band+0(FP), DI
	MOVQ   columns+8(FP), CX
	VXORPD Y12, Y12, Y12
	VXORPD Y13, Y13, Y13
	VXORPD Y14, Y14, Y14

column:
	LOAD(0, Y0, Y1, Y2); DOT(0, Y0, Y1, Y2)
	LOAD(96, Y0, Y1, Y2); DOT(96, Y0, Y1, Y2)
	LOAD(192, Y0, Y1, Y2); DOT(192, Y0, Y1, Y2)
	LOAD(288, Y0, Y1, Y2); DOT(288, Y0, Y1, Y2)
	ADDQ   $STRIDE, DI
	DECQ   CX
	JNZ    column
	TOTAL
	VMOVSD X12, ret+16(FP)
	VZEROUPPER
	RET

// func reflectAVX2(heads []float64, band *float64, scale, tau float64)
TEXT ·reflectAVX2(SB), NOSPLIT, $0-48
	MOVQ         heads_base+0(FP), SI
	MOVQ         heads_len+8(FP), CX
	MOVQ         band+24(FP), DI
	VBROADCASTSD scale+32(FP), Y12
	SCALE(0, Y0, Y1, Y2)
	SCALE(96, Y3, Y4, Y5)
	SCALE(192, Y6, Y7, Y8)
	SCALE(288, Y9, Y10, Y11)

column:
	TESTQ CX, CX
	JZ    done
	ADDQ  $STRIDE, DI

	// s = tau·(head + v·column)
	VMULPD       (DI), Y0, Y12
	VMULPD       32(DI), Y1, Y13
	VMULPD       64(DI), Y2, Y14
	DOT(96, Y3, Y4, Y5)
	DOT(192, Y6, Y7, Y8)
	DOT(288, Y9, Y10, Y11)
	TOTAL
	VMOVSD       (SI), X13
	VADDSD       X13, X12, X12
	VMULSD       tau+40(FP), X12, X12

	// head -= s; column -= s·v
	VSUBSD       X12, X13, X13
	VMOVSD       X13, (SI)
	VBROADCASTSD X12, Y12
	SUBTRACT(0, Y0, Y1, Y2)
	SUBTRACT(96, Y3, Y4, Y5)
	SUBTRACT(192, Y6, Y7, Y8)
	SUBTRACT(288, Y9, Y10, Y11)

	ADDQ $8, SI
	DECQ CX
	JMP  column

done:
	VZEROUPPER
	RET
