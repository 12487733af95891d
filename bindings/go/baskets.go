package veilfit

// #include <veilfit.h>
import "C"

// A BasketSchema is the public list of items that baskets may hold.
type BasketSchema struct {
	h *handle[*C.veilfit_basket_schema]
}

func (BasketSchema) free(p *C.veilfit_basket_schema) { C.veilfit_basket_schema_free(p) }

// Close frees it.
func (s *BasketSchema) Close() error { return closeObject(s) }

// NewBasketSchema takes 1 to 65,536 item names, and sorts them bytewise.
func NewBasketSchema(items []string) (*BasketSchema, error) {
	return create[BasketSchema](func(c *call, out **C.veilfit_basket_schema) status {
		return C.veilfit_basket_schema_new(c.texts(items), length(items), out)
	})
}

// Items is the item names, sorted.
func (s *BasketSchema) Items() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_basket_schema_items(c.use(s), out)
	})
}

// MaxBaskets is the most baskets in a collection: 10,000,000, or 2^32 divided by the items if that is less.
func (s *BasketSchema) MaxBaskets() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_basket_schema_max_baskets(c.use(s), out)
	})
}

// MarshalBinary gives the saved form.
func (s *BasketSchema) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_basket_schema_save(c.use(s), out)
	})
}

// UnmarshalBinary reads the saved form.
func (s *BasketSchema) UnmarshalBinary(data []byte) error {
	return unmarshal(s, LoadBasketSchema, data)
}

// LoadBasketSchema reads the saved form.
func LoadBasketSchema(data []byte) (*BasketSchema, error) {
	return create[BasketSchema](func(c *call, out **C.veilfit_basket_schema) status {
		return C.veilfit_basket_schema_load(bytesOf(data), length(data), out)
	})
}

// Baskets is an owner's baskets, in the clear.
type Baskets struct{ h *handle[*C.veilfit_baskets] }

func (Baskets) free(p *C.veilfit_baskets) { C.veilfit_baskets_free(p) }

// Close wipes them.
func (b *Baskets) Close() error { return closeObject(b) }

// NewBaskets makes a list with no baskets yet.
func NewBaskets(schema *BasketSchema) (*Baskets, error) {
	return create[Baskets](func(c *call, out **C.veilfit_baskets) status {
		return C.veilfit_baskets_new(c.use(schema), out)
	})
}

// Add adds one basket of the schema's items. A repeated item counts once, and a basket may be empty.
func (b *Baskets) Add(items ...string) error {
	return do(func(c *call) status {
		return C.veilfit_baskets_add(c.use(b), c.texts(items), length(items))
	})
}

// Len is the number of baskets.
func (b *Baskets) Len() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_baskets_len(c.use(b), out)
	})
}

// At is the items of one basket, sorted.
func (b *Baskets) At(index int) ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_baskets_get(c.use(b), c.size(index), out)
	})
}

// BasketUpload encrypts baskets under this owner's key and signs them, for [BasketCollection.Add].
// id is 1 to 255 bytes of public text. A collection takes each owner's id once. Fewer than the rule "min_rows" asks
// for, 10 by default, are refused.
func (o *Owner) BasketUpload(id string, baskets *Baskets) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_basket_upload(c.use(o), c.text(id), c.use(baskets), out)
	})
}

// OpenBaskets decrypts one of this owner's own uploads, such as [BasketCollection.Fetch] gives.
func (o *Owner) OpenBaskets(schema *BasketSchema, upload []byte) (*Baskets, error) {
	return create[Baskets](func(c *call, out **C.veilfit_baskets) status {
		return C.veilfit_owner_open_baskets(c.use(o), c.use(schema), bytesOf(upload), length(upload), out)
	})
}

// A BasketCollection is the store's uploads of baskets, each under its owner's key. A change that fails leaves it
// as it was.
type BasketCollection struct {
	h *handle[*C.veilfit_basket_collection]
}

func (BasketCollection) free(p *C.veilfit_basket_collection) { C.veilfit_basket_collection_free(p) }

// Close frees it.
func (b *BasketCollection) Close() error { return closeObject(b) }

// NewBasketCollection makes an empty collection.
func NewBasketCollection(key *PublicKey, schema *BasketSchema) (*BasketCollection, error) {
	return create[BasketCollection](func(c *call, out **C.veilfit_basket_collection) status {
		return C.veilfit_basket_collection_new(c.use(key), c.use(schema), out)
	})
}

// Clone makes a copy that changes independently.
func (b *BasketCollection) Clone() (*BasketCollection, error) {
	return create[BasketCollection](func(c *call, out **C.veilfit_basket_collection) status {
		return C.veilfit_basket_collection_clone(c.use(b), out)
	})
}

// Add adds an upload, if an owner on roster signed it for this key and schema under an id not used before, and the
// roster's rules allow it.
func (b *BasketCollection) Add(roster *Roster, upload []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_basket_collection_add(c.use(b), c.use(roster), bytesOf(upload), length(upload), out)
	})
}

// Withdraw drops an upload, whose id stays used. Earlier results still reflect it.
func (b *BasketCollection) Withdraw(upload UploadID) error {
	return do(func(c *call) status {
		return C.veilfit_basket_collection_withdraw(c.use(b), c.text(upload.Owner), c.text(upload.ID))
	})
}

// ApplyWithdrawal drops the upload that an owner on roster names in an [Owner.Withdrawal]. Its id counts as used even
// if the upload has not come yet.
func (b *BasketCollection) ApplyWithdrawal(roster *Roster, withdrawal []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_basket_collection_apply_withdrawal(c.use(b), c.use(roster),
			bytesOf(withdrawal), length(withdrawal), out)
	})
}

// Fetch gives an upload as it was added, for [Owner.OpenBaskets].
func (b *BasketCollection) Fetch(upload UploadID) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_basket_collection_fetch(c.use(b), c.text(upload.Owner), c.text(upload.ID), out)
	})
}

// Uploads lists the uploads, ordered by owner and id.
func (b *BasketCollection) Uploads() ([]UploadID, error) {
	return getUploadIDs(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_basket_collection_uploads(c.use(b), out)
	})
}

// Baskets is the number of baskets in all uploads.
func (b *BasketCollection) Baskets() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_basket_collection_baskets(c.use(b), out)
	})
}

// Schema is the schema that every upload has.
func (b *BasketCollection) Schema() (*BasketSchema, error) {
	return create[BasketSchema](func(c *call, out **C.veilfit_basket_schema) status {
		return C.veilfit_basket_collection_schema(c.use(b), out)
	})
}

// MarshalBinary gives the saved form, with the record of used ids.
func (b *BasketCollection) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_basket_collection_save(c.use(b), out)
	})
}

// LoadBasketCollection reads a saved form that was made under key.
func LoadBasketCollection(key *PublicKey, data []byte) (*BasketCollection, error) {
	return create[BasketCollection](func(c *call, out **C.veilfit_basket_collection) status {
		return C.veilfit_basket_collection_load(c.use(key), bytesOf(data), length(data), out)
	})
}
