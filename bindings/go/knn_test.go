package veilfit_test

import (
	"testing"

	"veilfit"
)

func heights() (*veilfit.TableSchema, *veilfit.Rows) {
	schema := must(veilfit.ParseTableSchema([]byte(
		`{"labels": ["tall", "short"], "columns": [{"name": "height", "min": 0, "max": 3, "decimals": 2}]}`)))
	rows := must(veilfit.NewRows(schema))
	check(rows.AddFloat64s([]float64{1.5, 1.55, 1.6, 1.9, 2.0}, "short", "short", "tall", "tall", "tall"))
	return schema, rows
}

func TestAKNNClientGetsItsLabelsFromASavedModel(t *testing.T) {
	schema, rows := heights()
	owner, asker := must(veilfit.GenerateIdentity()), must(veilfit.GenerateIdentity())
	saved := must(must(veilfit.NewKNNModel(rows, 3)).Save(owner))
	fails(t, failure(veilfit.LoadKNNModel(asker, saved)), veilfit.ErrKeyMismatch)
	model := must(veilfit.LoadKNNModel(owner, saved))
	equal(t, []int{must(model.Rows()), must(model.K())}, []int{5, 3})

	networks := mesh(t, veilfit.KNNClientName, veilfit.KNNOwnerName)
	served := background(t.Context(), must(model.Serve(owner, must(asker.Public()))), networks[veilfit.KNNOwnerName])
	check(model.Close())
	client := must(veilfit.NewKNNClient(asker, must(owner.Public()), schema))
	queries := must(veilfit.NewRows(schema))
	check(queries.AddStrings([]string{"1.6", "1.8"}))
	labels := must(must(client.Classify(queries)).Run(t.Context(), networks[veilfit.KNNClientName]))
	equal(t, labels, []string{"short", "tall"})

	check(networks[veilfit.KNNClientName].Close())
	equal(t, fails(t, failure(served()), veilfit.ErrPeerGone).Party, veilfit.KNNClientName)
	check(client.Close())
	fails(t, failure(client.Classify(queries)), veilfit.ErrClosed)
}

func TestKNNRefusesALargeKAndAClientThatWasNotLetIn(t *testing.T) {
	_, rows := heights()
	fails(t, failure(veilfit.NewKNNModel(rows, 6)), veilfit.ErrInvalidArgument)

	model, owner := must(veilfit.NewKNNModel(rows, 1)), must(veilfit.GenerateIdentity())
	networks := mesh(t, veilfit.KNNClientName, veilfit.KNNOwnerName)
	invited := must(must(veilfit.GenerateIdentity()).Public())
	background(t.Context(), must(model.Serve(owner, invited)), networks[veilfit.KNNOwnerName])
	stranger := must(veilfit.NewKNNClient(must(veilfit.GenerateIdentity()), must(owner.Public()), must(model.Schema())))
	fails(t, failure(must(stranger.Classify(rows)).Run(t.Context(), networks[veilfit.KNNClientName])), veilfit.ErrLink)
}
