package veilfit_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"veilfit"
)

// refusedFor checks that err is a refusal whose message has cause in it.
func refusedFor(t *testing.T, err error, cause string) {
	t.Helper()
	fails(t, err, veilfit.ErrRefused)
	if !strings.Contains(err.Error(), cause) {
		t.Errorf("%q does not mention %q", err, cause)
	}
}

func parse[T any](text string) (value T) {
	check(json.Unmarshal([]byte(text), &value))
	return value
}

func TestRulesGoInAndOutAsJSON(t *testing.T) {
	roster, other := must(veilfit.NewRoster(key)), must(veilfit.NewRoster(key))
	check(roster.SetRules(`{"min_rows": 50}`))
	fails(t, roster.SetRules(`{"min_row": 1}`), veilfit.ErrInvalidArgument)
	fails(t, roster.SetRules(""), veilfit.ErrInvalidArgument)
	rules := must(must(veilfit.LoadRoster(must(roster.MarshalBinary()))).Rules())
	parsed := parse[map[string]any](rules)
	equal(t, []any{parsed["min_rows"], parsed["min_owners"]}, []any{50.0, 2.0})

	equal(t, must(other.Fingerprint()) == must(roster.Fingerprint()), false)
	check(other.SetRules(rules))
	equal(t, must(other.Fingerprint()), must(roster.Fingerprint()))
}

func TestRosterIsListed(t *testing.T) {
	roster := deploy(t).roster
	check(roster.SetName("trial"))
	equal(t, must(roster.Name()), "trial")
	type entry struct{ Name, Role, Identity string }
	listing := parse[struct {
		Fingerprint string
		Parties     []entry
	}](must(roster.Listing()))
	equal(t, listing.Fingerprint, must(roster.Fingerprint()))

	roles := map[veilfit.Role]string{
		veilfit.RoleStore: "store", veilfit.RoleLead: "lead", veilfit.RoleNode: "node", veilfit.RoleOwner: "owner",
	}
	var parties []entry
	for _, party := range must(roster.Parties()) {
		parties = append(parties, entry{party.Name, roles[party.Role], must(party.Identity.Fingerprint())})
	}
	equal(t, len(parties), 6)
	equal(t, parties, listing.Parties)
	fails(t, failure(roster.Party("cy")), veilfit.ErrInvalidArgument)
}

func TestPublicHalvesOfFormat1EqualThoseMadeAfresh(t *testing.T) {
	saved := func(name string) []byte { return must(os.ReadFile("../../tests/fixtures/v1/" + name)) }
	anns := must(veilfit.LoadPublicIdentity(saved("ann.public-identity")))
	annsKey := must(veilfit.LoadOwnerPublicKey(saved("ann.owner-public-key")))
	for _, name := range []string{"ann", "bob"} {
		identity := must(veilfit.LoadIdentity(saved(name + ".identity")))
		equal(t, must(anns.Equal(must(identity.Public()))), name == "ann")
		ownerKey := must(veilfit.LoadOwnerSecretKey(saved(name + ".owner-secret-key")))
		equal(t, must(annsKey.Equal(must(ownerKey.PublicKey()))), name == "ann")
	}
}

func TestRefusalNamesItsRule(t *testing.T) {
	d, x := deployUnder(t, "{}").serve(t), encrypt(3)
	refusedFor(t, failure(d.store.CompareOpenly(x, x)), "the rule jobs on the roster of store")
	check(d.roster.SetRules(`{"jobs": ["compare_openly"]}`))
	check(d.store.SetRoster(d.roster))
	refusedFor(t, failure(run(d, must(d.store.CompareOpenly(x, x)))), "the rule jobs on the roster of lead")
}

func TestHostRefusesAJob(t *testing.T) {
	d, x := deploy(t), encrypt(3)
	objections := map[string]error{"ln": errors.New("no logarithms"), "compare": errors.New("two\nlines")}
	d.networks["lead"].Admit = func(description string) error {
		return objections[parse[struct{ Job string }](description).Job]
	}
	d.serve(t)
	refusedFor(t, failure(run(d, must(d.store.Ln(x)))), "the host of lead refuses the job: no logarithms")
	refusedFor(t, failure(run(d, must(d.store.Compare(x, x)))), "not one line")
	equal(t, decrypt(square(d, 3)), []int64{9})
}

func TestBudgetAndWithdrawalOutlastARestart(t *testing.T) {
	d := deployUnder(t, `{"max_runs": 1}`).serve(t)
	lead := d.nodes["lead"]
	features := must(veilfit.HashedFeatures(2))
	schema := must(veilfit.NewTextSchema([]string{"a", "b"}, features, 3, 9))
	documents := must(veilfit.NewDocuments(features, "tea"))
	equal(t, must(d.store.Asker(must(d.bo.TextQuery(schema, documents)))), "bo")
	corpus := must(veilfit.NewTextCorpus(key, schema))
	for id, owner := range map[string]*veilfit.Owner{"april": d.ann, "may": d.bo, "june": d.bo} {
		must(corpus.Add(d.roster, must(owner.TextUpload(schema, id, documents, []string{"a"}))))
	}
	train := func() error { return failure(run(d, must(d.store.TrainText(corpus)))) }
	restartFrom := func(journal *veilfit.Journal) {
		check(lead.SetJournal(must(veilfit.LoadJournal(key, must(journal.MarshalBinary())))))
	}

	withdrawal, journal := must(d.bo.Withdrawal("june")), must(veilfit.NewJournal(key))
	equal(t, must(journal.Withdraw(d.roster, withdrawal)), veilfit.UploadID{Owner: "bo", ID: "june"})
	restartFrom(journal)
	refusedFor(t, train(), "has been withdrawn")
	must(corpus.ApplyWithdrawal(d.roster, withdrawal))
	check(train())

	restartFrom(must(lead.Journal()))
	refusedFor(t, train(), "the rule max_runs")
	listing := parse[struct{ Runs, Withdrawals []any }](must(must(lead.Journal()).Listing()))
	equal(t, []int{len(listing.Runs), len(listing.Withdrawals)}, []int{1, 1})
}
