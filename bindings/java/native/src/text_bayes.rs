//! Naive Bayes on text.

use veilfit::*;

handles!(TextFeatures, TextSchema, TextModel);
handles!(mut Documents, TextCorpus);
record!(UploadId as "UploadId", |it| it.owner, it.id);

natives! {
    TextFeatures {
        static defaultBuckets() -> usize = DEFAULT_BUCKETS;
        static tokens(text: String) -> Vec<String> = tokenise(&text);
        static hashed(buckets: usize) -> TextFeatures = TextFeatures::hashed(buckets)?;
        static vocabulary(words: Vec<String>) -> TextFeatures = TextFeatures::vocabulary(&words)?;
        static counted(buckets: usize) -> TextFeatures = TextFeatures::counted(buckets)?;
        fn buckets(this: Ref<TextFeatures>) -> usize = this.buckets();
        fn sameAs(this: Ref<TextFeatures>; other: Ref<TextFeatures>) -> bool = *this == *other;
    }
    TextSchema {
        static create(classes: Vec<String>, features: Ref<TextFeatures>, maxUploads: u64, maxCount: u64) -> TextSchema =
            TextSchema::new(&classes, &features, maxUploads, maxCount)?;
        static fromBytes(bytes: Vec<u8>) -> TextSchema = TextSchema::from_bytes(&bytes)?;
        fn classNames(this: Ref<TextSchema>) -> Vec<String> = this.classes().into();
        fn features(this: Ref<TextSchema>) -> TextFeatures = this.features().clone();
        fn maxUploads(this: Ref<TextSchema>) -> u64 = this.max_uploads();
        fn maxCount(this: Ref<TextSchema>) -> u64 = this.max_count();
        fn maxQueryDocuments(this: Ref<TextSchema>) -> usize = this.max_query_documents();
        fn toBytes(this: Ref<TextSchema>) -> Vec<u8> = this.to_bytes();
    }
    Documents {
        static maxWords() -> u32 = MAX_DOCUMENT_WORDS;
        static create(features: Ref<TextFeatures>) -> Documents = Documents::new(&features);
        fn copy(this: Mut<Documents>) -> Documents = this.lock()?.clone();
        fn addText(this: Mut<Documents>; text: String) = this.lock()?.push_text(&text)?;
        fn addPairs(this: Mut<Documents>; pairs: Secret<i32>) = this.lock()?.push_counts(bytemuck::cast_slice(&pairs))?;
        fn truncate(this: Mut<Documents>; size: usize) = this.lock()?.truncate(size);
        fn size(this: Mut<Documents>) -> usize = this.lock()?.len();
        fn words(this: Mut<Documents>) -> u64 = this.lock()?.words();
    }
    TextCorpus {
        static create(key: Ref<PublicKey>, schema: Ref<TextSchema>) -> TextCorpus = TextCorpus::new(&key, &schema);
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> TextCorpus = TextCorpus::from_bytes(&key, &bytes)?;
        fn copy(this: Mut<TextCorpus>) -> TextCorpus = this.lock()?.clone();
        fn add(this: Mut<TextCorpus>; roster: Mut<Roster>, upload: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.add(&roster, &upload)?
        };
        fn withdraw(this: Mut<TextCorpus>; upload: Vec<u8>) -> UploadId = this.lock()?.withdraw(&upload)?;
        fn withdrawId(this: Mut<TextCorpus>; owner: String, id: String) =
            this.lock()?.withdraw_id(&UploadId { owner, id })?;
        fn applyWithdrawal(this: Mut<TextCorpus>; roster: Mut<Roster>, withdrawal: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.apply_withdrawal(&roster, &withdrawal)?
        };
        fn merge(this: Mut<TextCorpus>; other: Mut<TextCorpus>) = {
            // One lock at a time: the two may be the same corpus, or be merged both ways at once.
            let other = other.lock()?.clone();
            this.lock()?.merge(&other)?;
        };
        fn uploadIds(this: Mut<TextCorpus>) -> Vec<UploadId> = this.lock()?.uploads().cloned().collect();
        fn key(this: Mut<TextCorpus>) -> PublicKey = this.lock()?.key().clone();
        fn schema(this: Mut<TextCorpus>) -> TextSchema = this.lock()?.schema().clone();
        fn toBytes(this: Mut<TextCorpus>) -> Vec<u8> = this.lock()?.to_bytes()?;
    }
    TextModel {
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> TextModel = TextModel::from_bytes(&key, &bytes)?;
        fn schema(this: Ref<TextModel>) -> TextSchema = this.schema().clone();
        fn toBytes(this: Ref<TextModel>) -> Vec<u8> = this.to_bytes()?;
    }
    Store {
        fn trainText(this: Ref<Store>; corpus: Mut<TextCorpus>) -> Task<TextModel> = this.train_text(&*corpus.lock()?)?;
        fn classifyText(this: Ref<Store>; model: Ref<TextModel>, query: Vec<u8>) -> Task<Vec<u8>> =
            this.classify_text(&model, &query)?;
    }
    Owner {
        fn textUpload(
            this: Ref<Owner>; schema: Ref<TextSchema>, id: String, documents: Mut<Documents>, labels: Vec<String>
        ) -> Vec<u8> = this.text_upload(&schema, &id, &*documents.lock()?, &labels)?;
        fn textQuery(this: Ref<Owner>; schema: Ref<TextSchema>, documents: Mut<Documents>) -> Vec<u8> =
            this.text_query(&schema, &*documents.lock()?)?;
        fn textLabels(this: Ref<Owner>; query: Vec<u8>, answer: Vec<u8>) -> Vec<usize> =
            this.text_labels(&query, &answer)?;
        fn textLabelNames(this: Ref<Owner>; schema: Ref<TextSchema>, query: Vec<u8>, answer: Vec<u8>) -> Vec<String> =
            this.text_label_names(&schema, &query, &answer)?;
    }
}
