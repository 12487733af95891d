package veilfit_test

import (
	"encoding/json"
	"math"
	"testing"

	"veilfit"
)

var members = []string{"ann", "bo", "cy"}

func federate(t *testing.T) (*veilfit.Aggregator, map[string]*veilfit.Organisation) {
	hub := must(veilfit.GenerateIdentity())
	made := must(veilfit.NewFederation("hub", must(hub.Public())))
	identities, keys := map[string]*veilfit.Identity{}, map[string]*veilfit.SecretKey{}
	for _, name := range members {
		identities[name], keys[name] = must(veilfit.GenerateIdentity()), must(veilfit.GenerateUnsplittableKey(2048))
		check(made.Add(name, must(identities[name].Public()), must(keys[name].PublicKey())))
	}
	federation := new(veilfit.Federation)
	check(federation.UnmarshalBinary(must(made.MarshalBinary())))
	equal(t, must(federation.Names()), []string{"hub", "ann", "bo", "cy"})
	equal(t, must(must(federation.Identity("hub")).Equal(must(hub.Public()))), true)
	equal(t, must(must(federation.Key("bo")).MarshalBinary()), must(must(keys["bo"].PublicKey()).MarshalBinary()))

	organisations := map[string]*veilfit.Organisation{}
	for _, name := range members {
		organisation := must(veilfit.NewOrganisation(identities[name], keys[name], federation))
		organisations[must(organisation.Name())] = organisation
	}
	return must(veilfit.NewAggregator(hub, federation)), organisations
}

func TestSecureSum(t *testing.T) {
	server, organisations := federate(t)
	networks := mesh(t, "hub", "ann", "bo", "cy")
	var sums []func() (*veilfit.Plaintexts, error)
	for name, organisation := range organisations {
		sums = append(sums, background(t.Context(), must(organisation.Sum(plain(int64(len(name)), -1000))), networks[name]))
	}
	for _, sum := range append(sums, background(t.Context(), must(server.Sum(small, 2)), networks["hub"])) {
		equal(t, must(must(sum()).Int64s()), []int64{7, -3000})
	}

	check(networks["bo"].Close())
	err := failure(must(server.Sum(small, 2)).Run(t.Context(), networks["hub"]))
	equal(t, fails(t, err, veilfit.ErrPeerGone).Party, "bo")
}

func TestFederatedBayes(t *testing.T) {
	server, organisations := federate(t)
	networks := mesh(t, "hub", "ann", "bo", "cy")
	schema := must(veilfit.ParseTableSchema([]byte(
		`{"labels": ["dry", "wet"], "columns": [{"name": "sky", "categories": ["blue", "grey"]}]}`)))
	serving := background(t.Context(), must(server.TrainBayes(schema)), networks["hub"])
	models := []func() (*veilfit.BayesModel, error){serving}
	for name, row := range map[string][]string{"ann": {"blue", "dry"}, "bo": {"blue", "dry"}, "cy": {"grey", "wet"}} {
		rows, tally := must(veilfit.NewRows(schema)), must(veilfit.NewBayesTally(schema))
		check(rows.AddStrings(row[:1], row[1]))
		check(tally.Add(rows))
		equal(t, must(tally.Rows()), 1)
		models = append(models, background(t.Context(), must(organisations[name].TrainBayes(tally)), networks[name]))
	}

	asked := must(veilfit.NewRows(schema))
	check(asked.AddStrings([]string{"blue", "grey"}))
	for _, trained := range models {
		model := new(veilfit.BayesModel)
		check(json.Unmarshal(must(json.Marshal(must(trained()))), model))
		equal(t, must(model.Predict(asked)), []string{"dry", "wet"})
		// Grey is 2 * 1/4 against 1 * 2/3.
		equal(t, math.Abs(must(model.Probabilities(asked))[1][1]-4.0/7) < 1e-12, true)
	}
}
