module github.com/typedref/typedref/hack/rules

go 1.26.8

require github.com/quasilyte/go-ruleguard/dsl v0.3.23
