module example.com/lifecycle/lifecycle-lint

go 1.26.0

require example.com/lifecycle/pkg v0.0.0

replace example.com/lifecycle/pkg => ../pkg
