package veilfit

// #include <veilfit.h>
import "C"

import "cmp"

const (
	// DefaultMaxCandidates is the limit on candidates unless [Mining] sets another.
	DefaultMaxCandidates = C.VEILFIT_DEFAULT_MAX_CANDIDATES
	// MaxCandidates is the most candidates that one run can take, over all levels.
	MaxCandidates = C.VEILFIT_MAX_CANDIDATES
)

// Mining is what the store asks of a run. The lead is told none of it. Set one of MinCount and MinFraction.
type Mining struct {
	// MinCount is how many baskets must hold an itemset for it to be frequent.
	MinCount uint64
	// MinFraction is the same as a part of all baskets, up to 1.
	MinFraction float64
	// MaxSize is the most items in an itemset. 0 is no limit.
	MaxSize int
	// MaxCandidates makes a run fail with [ErrRange] before a level that would pass it. 0 is [DefaultMaxCandidates].
	MaxCandidates int
}

// MineItemsets finds the frequent itemsets in the uploads that collection has now, but for those of revoked owners.
// It may change while the task runs. A minimum support below the rule "min_count", 3 by default, is refused.
// Progress counts baskets in the step "load", then candidates in "level 1", "level 2" and so on.
func (s *Store) MineItemsets(collection *BasketCollection, mining Mining) (*Task[*FrequentItemsets], error) {
	return start(takeFrequentItemsets, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_mine_itemsets(c.use(s), c.use(collection), C.uint64_t(mining.MinCount),
			C.double(mining.MinFraction), c.size(mining.MaxSize),
			c.size(cmp.Or(mining.MaxCandidates, DefaultMaxCandidates)), out)
	})
}

func takeFrequentItemsets(t *rawTask) (*FrequentItemsets, error) {
	return create[FrequentItemsets](func(c *call, out **C.veilfit_frequent_itemsets) status {
		return C.veilfit_task_take_frequent_itemsets(c.use(t), out)
	})
}

// FrequentItemsets is the itemsets that a run found frequent, with their supports still encrypted.
type FrequentItemsets struct {
	h *handle[*C.veilfit_frequent_itemsets]
}

func (FrequentItemsets) free(p *C.veilfit_frequent_itemsets) { C.veilfit_frequent_itemsets_free(p) }

// Close frees it.
func (f *FrequentItemsets) Close() error { return closeObject(f) }

// Itemsets is each itemset's sorted items. They are ordered by size, then by items.
func (f *FrequentItemsets) Itemsets() ([][]string, error) {
	return getLists(func(c *call, out *C.size_t) status {
		return C.veilfit_frequent_itemsets_len(c.use(f), out)
	}, func(c *call, index C.size_t, out **C.veilfit_strings) status {
		return C.veilfit_frequent_itemsets_items(c.use(f), index, out)
	})
}

// getLists makes a call that counts lists of strings, then one call for each list.
func getLists(count func(c *call, out *C.size_t) status,
	list func(c *call, index C.size_t, out **C.veilfit_strings) status) ([][]string, error) {
	n, err := getInt(count)
	lists := make([][]string, n)
	for i := 0; i < n && err == nil; i++ {
		lists[i], err = getStrings(func(c *call, out **C.veilfit_strings) status { return list(c, C.size_t(i), out) })
	}
	if err != nil {
		return nil, err
	}
	return lists, nil
}

// Candidates is how many candidates each level had, which is what the lead learned.
func (f *FrequentItemsets) Candidates() ([]int, error) {
	levels, err := getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_frequent_itemsets_levels(c.use(f), out)
	})
	if err != nil {
		return nil, err
	}
	return fill[int](levels, func(c *call, out *C.size_t, count C.size_t) status {
		return C.veilfit_frequent_itemsets_candidates(c.use(f), out, count)
	})
}

// MarshalBinary gives the saved form. The itemsets in it are not encrypted, and their supports are.
func (f *FrequentItemsets) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_frequent_itemsets_save(c.use(f), out)
	})
}

// LoadFrequentItemsets reads a saved form that was made under key.
func LoadFrequentItemsets(key *PublicKey, data []byte) (*FrequentItemsets, error) {
	return create[FrequentItemsets](func(c *call, out **C.veilfit_frequent_itemsets) status {
		return C.veilfit_frequent_itemsets_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// DeliverSupports puts the itemsets and their supports in a message that only the owner recipient can read, with
// [Owner.OpenSupports]. The subject says which run this is, so that the network cannot pass off another.
func (s *Store) DeliverSupports(found *FrequentItemsets, recipient, subject string) (*Task[[]byte], error) {
	return start(takeBytes, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_deliver_supports(c.use(s), c.use(found), c.text(recipient), c.text(subject), out)
	})
}

// OpenSupports reads a delivery, if the store signed it for this owner, schema and subject.
func (o *Owner) OpenSupports(schema *BasketSchema, delivery []byte, subject string) (*Supports, error) {
	return create[Supports](func(c *call, out **C.veilfit_supports) status {
		return C.veilfit_owner_open_supports(c.use(o), c.use(schema), bytesOf(delivery), length(delivery),
			c.text(subject), out)
	})
}

// Supports is the frequent itemsets of one run at a recipient, with their supports in the clear.
type Supports struct{ h *handle[*C.veilfit_supports] }

func (Supports) free(p *C.veilfit_supports) { C.veilfit_supports_free(p) }

// Close frees it.
func (s *Supports) Close() error { return closeObject(s) }

// An Itemset is sorted items, and the number of baskets that hold them all.
type Itemset struct {
	Items   []string
	Support uint64
}

// A Rule says that a basket which holds the antecedent also holds the consequent.
type Rule struct {
	Antecedent, Consequent Itemset
	// Support is the number of baskets that hold both.
	Support uint64
	// Confidence is that over the antecedent's support.
	Confidence float64
	// Lift is the confidence over the part of all baskets that hold the consequent.
	Lift float64
}

// Baskets is the number of baskets that were mined.
func (s *Supports) Baskets() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_supports_baskets(c.use(s), out)
	})
}

// Itemsets is the itemsets, ordered by size and then by items.
func (s *Supports) Itemsets() ([]Itemset, error) {
	lists, err := getLists(func(c *call, out *C.size_t) status {
		return C.veilfit_supports_len(c.use(s), out)
	}, func(c *call, index C.size_t, out **C.veilfit_strings) status {
		return C.veilfit_supports_items(c.use(s), index, out)
	})
	if err != nil {
		return nil, err
	}
	counts, err := fill[uint64](len(lists), func(c *call, out *C.uint64_t, count C.size_t) status {
		return C.veilfit_supports_counts(c.use(s), out, count)
	})
	var itemsets []Itemset
	for i, count := range counts {
		itemsets = append(itemsets, Itemset{lists[i], count})
	}
	return itemsets, err
}

// Rules is every rule that splits a frequent itemset in two and has at least this confidence, from 0 to 1. The most
// confident come first, and ties go by lift. More than 4,194,304 are an error.
func (s *Supports) Rules(minConfidence float64) ([]Rule, error) {
	itemsets, err := s.Itemsets()
	if err != nil {
		return nil, err
	}
	list, err := get(func(c *call, out **C.veilfit_rules) status {
		return C.veilfit_supports_rules(c.use(s), C.double(minConfidence), out)
	})
	if err != nil {
		return nil, err
	}
	defer C.veilfit_rules_free(list)
	count, err := getInt(func(_ *call, out *C.size_t) status { return C.veilfit_rules_len(list, out) })
	if err != nil {
		return nil, err
	}
	placed, err := fill[C.veilfit_rule](count, func(_ *call, out *C.veilfit_rule, count C.size_t) status {
		return C.veilfit_rules_get(list, out, count)
	})
	var rules []Rule
	for _, r := range placed {
		rules = append(rules, Rule{itemsets[r.antecedent], itemsets[r.consequent], uint64(r.support),
			float64(r.confidence), float64(r.lift)})
	}
	return rules, err
}
