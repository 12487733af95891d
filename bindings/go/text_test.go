package veilfit_test

import (
	"testing"

	"veilfit"
)

func TestDocuments(t *testing.T) {
	equal(t, must(veilfit.Tokenise("Ｆree\x00PRIZE, 暴")), []string{"free", "prize", "暴"})

	words := must(veilfit.VocabularyFeatures([]string{"free", "prize"}))
	equal(t, must(words.Buckets()), 2)
	documents := must(veilfit.NewDocuments(words, "", "free\x00prize draw"))
	equal(t, fails(t, documents.AddTexts("free", "\xff"), veilfit.ErrInvalidArgument).Index, 1)
	fails(t, documents.Truncate(-1), veilfit.ErrInvalidArgument)
	equal(t, must(documents.Len()), 2)
	equal(t, must(documents.Words()), 2)
	check(documents.Truncate(1))
	equal(t, must(documents.Words()), 0)

	counted := must(veilfit.NewDocuments(must(veilfit.CountedFeatures(4))))
	check(counted.AddCounts(map[uint32]uint32{0: 10, 3: 20}, nil, map[uint32]uint32{1: 12}))
	equal(t, must(counted.Len()), 3)
	equal(t, must(counted.Words()), 42)
}

func TestTextClassifier(t *testing.T) {
	d := deploy(t).serve(t)
	features := must(veilfit.HashedFeatures(64))
	schema := must(veilfit.NewTextSchema([]string{"spam", "ham"}, features, 3, 100))
	upload := func(id, text, label string) []byte {
		return must(d.ann.TextUpload(schema, id, must(veilfit.NewDocuments(features, text)), []string{label}))
	}
	ham, mistake := upload("1", "see you at lunch", "ham"), upload("3", "free free prize prize", "ham")

	corpus := must(veilfit.NewTextCorpus(key, schema))
	elsewhere := must(corpus.Clone())
	equal(t, must(corpus.Add(d.roster, ham)), veilfit.UploadID{Owner: "ann", ID: "1"})
	equal(t, fails(t, failure(corpus.Add(d.roster, ham)), veilfit.ErrRefused).Party, "ann")
	must(elsewhere.Add(d.roster, upload("2", "claim your free prize", "spam")))
	must(elsewhere.Add(d.roster, mistake))
	check(corpus.Merge(elsewhere))
	equal(t, must(corpus.Withdraw(mistake)).ID, "3")
	check(corpus.WithdrawID(must(corpus.Add(d.roster, upload("4", "prize", "ham")))))
	corpus = must(veilfit.LoadTextCorpus(must(corpus.Key()), must(corpus.MarshalBinary())))
	equal(t, must(corpus.Uploads()), []veilfit.UploadID{{Owner: "ann", ID: "1"}, {Owner: "ann", ID: "2"}})

	model := must(run(d, must(d.store.TrainText(corpus))))
	model = must(veilfit.LoadTextModel(key, must(model.MarshalBinary())))
	for _, kept := range []*veilfit.TextSchema{must(corpus.Schema()), must(model.Schema())} {
		equal(t, must(kept.Classes()), []string{"ham", "spam"})
		equal(t, []uint64{must(kept.MaxUploads()), must(kept.MaxCount())}, []uint64{3, 100})
		equal(t, must(must(kept.Features()).Buckets()), 64)
		equal(t, must(kept.MaxQueryDocuments()) >= 1024, true)
	}

	query := must(d.ann.TextQuery(schema, must(veilfit.NewDocuments(features, "free prize", "lunch"))))
	answer := must(run(d, must(d.store.ClassifyText(model, query))))
	equal(t, must(d.ann.TextLabels(schema, query, answer)), []string{"spam", "ham"})
	other := must(veilfit.NewTextSchema([]string{"eggs", "ham", "spam"}, features, 3, 100))
	fails(t, failure(d.ann.TextLabels(other, query, answer)), veilfit.ErrInvalidArgument)
}
