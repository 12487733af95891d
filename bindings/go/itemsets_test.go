package veilfit_test

import (
	"testing"

	"veilfit"
)

func TestItemsets(t *testing.T) {
	d := deploy(t).serve(t)
	schema := new(veilfit.BasketSchema)
	check(schema.UnmarshalBinary(must(must(veilfit.NewBasketSchema([]string{"茶", "jam", "bread"})).MarshalBinary())))
	equal(t, must(schema.Items()), []string{"bread", "jam", "茶"})
	equal(t, must(schema.MaxBaskets()), 10_000_000)
	baskets := must(veilfit.NewBaskets(schema))
	for _, items := range [][]string{{"茶", "bread", "茶"}, {"jam", "茶", "bread"}, {"bread"}, nil} {
		check(baskets.Add(items...))
	}
	equal(t, fails(t, baskets.Add("jam", "milk"), veilfit.ErrInvalidArgument).Index, 1)

	collection := must(veilfit.NewBasketCollection(key, schema))
	name := must(collection.Add(d.roster, must(d.ann.BasketUpload("may", baskets))))
	collection = must(veilfit.LoadBasketCollection(key, must(collection.MarshalBinary())))
	fetched := must(d.ann.OpenBaskets(must(collection.Schema()), must(collection.Fetch(name))))
	equal(t, must(fetched.Len()), 4)
	equal(t, must(fetched.At(0)), []string{"bread", "茶"})

	found := must(run(d, must(d.store.MineItemsets(collection, veilfit.Mining{MinFraction: 0.5}))))
	found = must(veilfit.LoadFrequentItemsets(key, must(found.MarshalBinary())))
	equal(t, must(found.Itemsets()), [][]string{{"bread"}, {"茶"}, {"bread", "茶"}})
	equal(t, must(found.Candidates()), []int{3, 1})
	delivery := must(run(d, must(d.store.DeliverSupports(found, "ann", "spring"))))
	supports := must(d.ann.OpenSupports(schema, delivery, "spring"))
	itemsets := must(supports.Itemsets())
	equal(t, must(supports.Baskets()), 4)
	equal(t, itemsets[2], veilfit.Itemset{Items: []string{"bread", "茶"}, Support: 2})
	rule := veilfit.Rule{Antecedent: itemsets[1], Consequent: itemsets[0], Support: 2, Confidence: 1, Lift: 4.0 / 3}
	equal(t, must(supports.Rules(0.9)), []veilfit.Rule{rule})

	limited := veilfit.Mining{MinCount: 1, MaxSize: 1, MaxCandidates: 5}
	equal(t, must(must(run(d, must(d.store.MineItemsets(collection, limited)))).Candidates()), []int{3})
	limited.MaxSize = 0
	fails(t, failure(run(d, must(d.store.MineItemsets(collection, limited)))), veilfit.ErrRange)

	rest := must(collection.Clone())
	check(rest.Withdraw(name))
	equal(t, must(rest.Baskets()), 0)
	equal(t, must(collection.Uploads()), []veilfit.UploadID{{Owner: "ann", ID: "may"}})
	equal(t, must(collection.ApplyWithdrawal(d.roster, must(d.ann.Withdrawal("may")))), name)
	equal(t, must(collection.Baskets()), 0)
}
