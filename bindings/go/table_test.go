package veilfit_test

import (
	"encoding/json"
	"math"
	"testing"

	"veilfit"
)

func TestTables(t *testing.T) {
	heat := must(veilfit.NumericColumn("heat", must(veilfit.ParseRange("30", "45", 1)), false))
	cough := must(veilfit.CategoricalColumn("cough", "wet", "dry"))
	made := must(veilfit.NewTableSchema([]*veilfit.Column{heat, cough}, []string{"well", "ill"}))
	parsed, schema := new(veilfit.TableSchema), new(veilfit.TableSchema)
	check(json.Unmarshal(must(json.Marshal(made)), parsed))
	check(schema.UnmarshalBinary(must(parsed.MarshalBinary())))
	equal(t, must(schema.Labels()), []string{"ill", "well"})
	equal(t, must(schema.Columns()), []string{"heat", "cough"})
	equal(t, must(schema.Categories(1)), []string{"wet", "dry"})
	equal(t, must(must(schema.Range(0)).Decimals()), 1)
	equal(t, must(schema.Range(1)), nil)
	fails(t, failure(veilfit.ParseTableSchema(nil)), veilfit.ErrFormat)

	rows := must(veilfit.NewRows(schema))
	check(rows.AddStrings([]string{"39.5", "dry", "", "wet"}, "ill", "well"))
	check(rows.AddFloat64s([]float64{36.66, math.NaN()}, "well"))
	equal(t, fails(t, rows.AddFloat64s([]float64{37, 0, 99, 0}, "ill", "ill"), veilfit.ErrRange).Index, 4)
	equal(t, must(rows.Len()), 3)
	check(rows.Clear())

	clipped := must(veilfit.NewTableSchema([]*veilfit.Column{must(heat.Clipping())}, []string{"ill"}))
	check(must(veilfit.NewRows(clipped)).AddStrings([]string{"99"}, "ill"))
	fails(t, failure(cough.Clipping()), veilfit.ErrInvalidArgument)
	check(rows.AddStrings([]string{"37", "barking"}))
	equal(t, must(rows.Len()), 1)
}
