package gram

// Dense is a small matrix, padded with zeros to whole tiles.
type Dense struct {
	rows, columns, stride int
	values                []float64
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// NewDense returns a matrix of zeros.
func NewDense(rows, columns int) Dense {
	stride := roundUp(columns, tileColumns)
	return Dense{rows, columns, stride, make([]float64, roundUp(rows, tileRows)*stride)}
}

// Row returns row i.
func (d Dense) Row(i int) []float64 { return d.values[i*d.stride:][:d.columns] }

// Values returns all the rows, with their padding.
func (d Dense) Values() []float64 { return d.values }

// Product sets d to a·b. It uses only as many columns of a as b has rows.
func (d Dense) Product(a, b Dense) {
	d.multiply(a, b, strides{c: d.stride, a: 1, b: b.stride, along: a.stride})
}

// TransposedProduct sets d to aᵀb. It uses only as many columns of a as d has rows.
func (d Dense) TransposedProduct(a, b Dense) {
	d.multiply(a, b, strides{c: d.stride, a: a.stride, b: b.stride, along: 1})
}

func (d Dense) multiply(a, b Dense, by strides) {
	clear(d.values)
	for i := 0; i < d.rows; i += tileRows {
		for j := 0; j < d.columns; j += tileColumns {
			addTile(d.values[i*d.stride+j:], a.values[i*by.along:], b.values[j:], &by, b.rows, 1)
		}
	}
}
