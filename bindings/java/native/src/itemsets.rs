//! Frequent itemsets.

use veilfit::*;

handles!(BasketSchema, FrequentItemsets, Supports);
handles!(mut Baskets, BasketCollection);
record!(Itemset as "Supports$PlacedItemset", |it| it.items, it.support);
record!(Rule as "Supports$PlacedRule", |it| it.antecedent, it.consequent, it.support, it.confidence, it.lift);

natives! {
    BasketSchema {
        static create(items: Vec<String>) -> BasketSchema = BasketSchema::new(&items)?;
        static fromBytes(bytes: Vec<u8>) -> BasketSchema = BasketSchema::from_bytes(&bytes)?;
        fn itemNames(this: Ref<BasketSchema>) -> Vec<String> = this.items().into();
        fn maxBaskets(this: Ref<BasketSchema>) -> usize = this.max_baskets();
        fn toBytes(this: Ref<BasketSchema>) -> Vec<u8> = this.to_bytes();
    }
    Baskets {
        static create(schema: Ref<BasketSchema>) -> Baskets = Baskets::new(&schema);
        fn addNames(this: Mut<Baskets>; items: Vec<String>) = this.lock()?.push(&items)?;
        fn names(this: Mut<Baskets>; index: usize) -> Vec<String> = {
            let baskets = this.lock()?;
            let past = || Failure::new(ErrorKind::InvalidArgument, format!("the index {index} is past the end"));
            baskets.schema().names(&baskets.get(index).ok_or_else(past)?)
        };
        fn size(this: Mut<Baskets>) -> usize = this.lock()?.len();
    }
    BasketCollection {
        static create(key: Ref<PublicKey>, schema: Ref<BasketSchema>) -> BasketCollection =
            BasketCollection::new(&key, &schema);
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> BasketCollection =
            BasketCollection::from_bytes(&key, &bytes)?;
        fn copy(this: Mut<BasketCollection>) -> BasketCollection = this.lock()?.clone();
        fn add(this: Mut<BasketCollection>; roster: Mut<Roster>, upload: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.add(&roster, &upload)?
        };
        fn withdraw(this: Mut<BasketCollection>; owner: String, id: String) =
            this.lock()?.withdraw(&UploadId { owner, id })?;
        fn applyWithdrawal(this: Mut<BasketCollection>; roster: Mut<Roster>, withdrawal: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.apply_withdrawal(&roster, &withdrawal)?
        };
        fn fetch(this: Mut<BasketCollection>; owner: String, id: String) -> Vec<u8> =
            this.lock()?.fetch(&UploadId { owner, id })?.to_vec();
        fn uploadIds(this: Mut<BasketCollection>) -> Vec<UploadId> = this.lock()?.uploads().cloned().collect();
        fn baskets(this: Mut<BasketCollection>) -> usize = this.lock()?.rows();
        fn schema(this: Mut<BasketCollection>) -> BasketSchema = this.lock()?.schema().clone();
        fn toBytes(this: Mut<BasketCollection>) -> Vec<u8> = this.lock()?.to_bytes();
    }
    Mining {
        static defaultMaxCandidates() -> usize = DEFAULT_MAX_CANDIDATES;
        static mostCandidates() -> usize = MAX_CANDIDATES;
    }
    FrequentItemsets {
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> FrequentItemsets =
            FrequentItemsets::from_bytes(&key, &bytes)?;
        fn places(this: Ref<FrequentItemsets>) -> Vec<Vec<usize>> = this.itemsets().into();
        fn candidates(this: Ref<FrequentItemsets>) -> Vec<usize> = this.candidates().into();
        fn schema(this: Ref<FrequentItemsets>) -> BasketSchema = this.schema().clone();
        fn toBytes(this: Ref<FrequentItemsets>) -> Vec<u8> = this.to_bytes()?;
    }
    Supports {
        fn baskets(this: Ref<Supports>) -> usize = this.baskets();
        fn schema(this: Ref<Supports>) -> BasketSchema = this.schema().clone();
        fn placedItemsets(this: Ref<Supports>) -> Vec<Itemset> = this.itemsets().into();
        fn placedRules(this: Ref<Supports>; minConfidence: f64) -> Vec<Rule> = this.rules(minConfidence)?;
    }
    Store {
        fn mineItemsets(
            this: Ref<Store>; collection: Mut<BasketCollection>, count: u64, fraction: f64, maxSize: usize,
            maxCandidates: usize
        ) -> Task<FrequentItemsets> = {
            let min_support = if fraction == 0.0 { MinSupport::Count(count) } else { MinSupport::Fraction(fraction) };
            let mining = Mining { min_support, max_size: Some(maxSize), max_candidates: maxCandidates };
            this.mine_itemsets(&*collection.lock()?, &mining)?
        };
        fn deliverSupports(
            this: Ref<Store>; found: Ref<FrequentItemsets>, recipient: String, subject: String
        ) -> Task<Vec<u8>> = this.deliver_supports(&found, &recipient, &subject)?;
    }
    Owner {
        fn basketUpload(this: Ref<Owner>; id: String, baskets: Mut<Baskets>) -> Vec<u8> =
            this.basket_upload(&id, &*baskets.lock()?)?;
        fn openBaskets(this: Ref<Owner>; schema: Ref<BasketSchema>, upload: Vec<u8>) -> Baskets =
            this.open_baskets(&schema, &upload)?;
        fn openSupports(this: Ref<Owner>; schema: Ref<BasketSchema>, delivery: Vec<u8>, subject: String) -> Supports =
            this.open_supports(&schema, &delivery, &subject)?;
    }
}
