module veilfit

go 1.24
