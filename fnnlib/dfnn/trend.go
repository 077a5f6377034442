package dfnn

// Beyond the data, the widest rule decides alone. Its slopes, fitted to a corner
// of the data, can be anything, and a rising series soon leaves the data. So by
// default the first rule is as wide as any may get, and concludes just the linear
// model that all rules share: the trend.
const (
	// trendWidth is so wide that the rule fires almost evenly over the data.
	trendWidth = 10
	// trendSignificance, the whole of the error, keeps the trend from being pruned.
	trendSignificance = 1
	// choiceCharge is the log evidence that a second rule must gain on top of the
	// limit, since many are tried and some gain by chance. A third owes a quarter,
	// a fourth a ninth: it is by then clear that a line will not do.
	choiceCharge = 2
)

// hasTrend reports whether the first of the rules holds the trend.
func (c *Config) hasTrend(rules []rule) bool {
	return !c.AsPublished && !c.Constant && rules[0].born == 1 && min(c.FirstWidth, rules[0].width) >= trendWidth
}
