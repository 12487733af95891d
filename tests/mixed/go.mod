module mixed

go 1.27

require veilfit v0.1.0

replace veilfit => ../../bindings/go
