package veilfit_test

import (
	"encoding/json"
	"math"
	"testing"

	"veilfit"
)

// feverCollection has two uploads, each with a row of each label.
func feverCollection(d *deployment) *veilfit.LogisticCollection {
	schema := must(veilfit.ParseTableSchema([]byte(
		`{"labels": ["well", "ill"], "columns": [{"name": "fever", "min": 30, "max": 45, "decimals": 1}]}`)))
	rows, collection := must(veilfit.NewRows(schema)), must(veilfit.NewLogisticCollection(key, schema))
	check(rows.AddFloat64s([]float64{37, 39}, "well", "ill"))
	for _, id := range []string{"1", "2"} {
		must(collection.Add(d.roster, must(d.ann.LogisticUpload(id, rows))))
	}
	return collection
}

func TestLogisticRegression(t *testing.T) {
	d := deploy(t).serve(t)
	settings := veilfit.LogisticRun{Name: "run", Recipients: []string{"ann"}}
	trained := must(run(d, must(d.store.TrainLogistic(feverCollection(d), settings))))
	kept := must(veilfit.LoadEncryptedLogisticModel(key, must(trained.MarshalBinary())))
	fails(t, failure(kept.Delivery("lead")), veilfit.ErrRefused)
	schema := must(kept.Schema())
	var model veilfit.LogisticModel
	check(json.Unmarshal(must(json.Marshal(must(d.ann.LogisticModel(schema, "run", must(kept.Delivery("ann")))))), &model))
	equal(t, must(model.Rows()), 4)
	equal(t, must(model.GradientNorm()) < 0.001, true)

	// The rows are at -1 and 1 once standardised, so the weight solves w = 4 / (1 + e^w): 1.0426.
	asked := must(veilfit.NewRows(schema))
	check(asked.AddFloat64s([]float64{39, 36}))
	found := must(model.Probabilities(asked))
	if math.Abs(found[0][0]-0.7394) > 0.001 || math.Abs(found[1][1]-0.8895) > 0.001 {
		t.Errorf("got the probabilities %v", found)
	}
	equal(t, must(model.Predict(asked)), []string{"ill", "well"})

	query := must(d.ann.LogisticQuery(asked))
	answer := must(run(d, must(d.store.ClassifyLogistic(kept, query))))
	equal(t, must(d.ann.LogisticLabels(schema, query, answer)), []string{"ill", "well"})

	settings.Iterations = 1
	early := must(run(d, must(d.store.TrainLogistic(feverCollection(d), settings))))
	fails(t, failure(d.ann.LogisticModel(schema, "run", must(early.Delivery("ann")))), veilfit.ErrNotConverged)
}

func TestLogisticCollection(t *testing.T) {
	d := deploy(t)
	first := feverCollection(d)
	second := must(first.Clone())
	check(second.Withdraw(veilfit.UploadID{Owner: "ann", ID: "1"}))
	second = must(veilfit.LoadLogisticCollection(key, must(second.MarshalBinary())))
	equal(t, []int{must(first.Rows()), must(second.Rows())}, []int{4, 2})
	equal(t, must(second.Uploads()), []veilfit.UploadID{{Owner: "ann", ID: "2"}})
	equal(t, must(must(second.Schema()).Labels()), []string{"ill", "well"})
	fails(t, failure(d.store.TrainLogistic(second, veilfit.LogisticRun{C: -1})), veilfit.ErrInvalidArgument)
	must(second.ApplyWithdrawal(d.roster, must(d.ann.Withdrawal("2"))))
	equal(t, must(second.Rows()), 0)
}
