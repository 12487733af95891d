module veilfit

go 1.27
