module example.com/lifecycle/segment-brief

go 1.26.0

require (
	example.com/lifecycle/lifecycle-lint v0.0.0
	example.com/lifecycle/pkg v0.0.0
)

replace example.com/lifecycle/lifecycle-lint => ../lifecycle-lint

replace example.com/lifecycle/pkg => ../pkg
