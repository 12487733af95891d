//! Logistic regression.

use veilfit::*;

handles!(EncryptedLogisticModel, LogisticModel);
handles!(mut LogisticCollection);

natives! {
    LogisticCollection {
        static create(key: Ref<PublicKey>, schema: Ref<TableSchema>) -> LogisticCollection = {
            schema.check_for_logistic()?;
            LogisticCollection::new(&key, &schema)
        };
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> LogisticCollection =
            LogisticCollection::from_bytes(&key, &bytes)?;
        fn copy(this: Mut<LogisticCollection>) -> LogisticCollection = this.lock()?.clone();
        fn add(this: Mut<LogisticCollection>; roster: Mut<Roster>, upload: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.add(&roster, &upload)?
        };
        fn withdraw(this: Mut<LogisticCollection>; owner: String, id: String) =
            this.lock()?.withdraw(&UploadId { owner, id })?;
        fn applyWithdrawal(this: Mut<LogisticCollection>; roster: Mut<Roster>, withdrawal: Vec<u8>) -> UploadId = {
            let roster = roster.lock()?.clone();
            this.lock()?.apply_withdrawal(&roster, &withdrawal)?
        };
        fn uploadIds(this: Mut<LogisticCollection>) -> Vec<UploadId> = this.lock()?.uploads().cloned().collect();
        fn rows(this: Mut<LogisticCollection>) -> usize = this.lock()?.rows();
        fn schema(this: Mut<LogisticCollection>) -> TableSchema = this.lock()?.schema().clone();
        fn toBytes(this: Mut<LogisticCollection>) -> Vec<u8> = this.lock()?.to_bytes();
    }
    EncryptedLogisticModel {
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> EncryptedLogisticModel =
            EncryptedLogisticModel::from_bytes(&key, &bytes)?;
        fn delivery(this: Ref<EncryptedLogisticModel>; recipient: String) -> Vec<u8> =
            this.delivery(&recipient)?.into();
        fn schema(this: Ref<EncryptedLogisticModel>) -> TableSchema = this.schema().clone();
        fn toBytes(this: Ref<EncryptedLogisticModel>) -> Vec<u8> = this.to_bytes()?;
    }
    LogisticModel {
        static fromJson(json: String) -> LogisticModel = LogisticModel::from_json(&json)?;
        fn places(this: Ref<LogisticModel>; rows: Mut<Rows>) -> Vec<usize> = this.predict(&*rows.lock()?)?;
        fn probabilities(this: Ref<LogisticModel>; rows: Mut<Rows>) -> Vec<Vec<f64>> =
            this.probabilities(&*rows.lock()?)?.chunks(this.schema().labels().len()).map(Vec::from).collect();
        fn schema(this: Ref<LogisticModel>) -> TableSchema = this.schema().clone();
        fn rows(this: Ref<LogisticModel>) -> usize = this.rows();
        fn gradientNorm(this: Ref<LogisticModel>) -> f64 = this.gradient_norm();
        fn toJson(this: Ref<LogisticModel>) -> String = this.to_json();
    }
    Store {
        fn trainLogistic(
            this: Ref<Store>;
            collection: Mut<LogisticCollection>, run: String, recipients: Vec<String>, c: f64, iterations: usize
        ) -> Task<EncryptedLogisticModel> = {
            let options = LogisticOptions { c, iterations: (iterations > 0).then_some(iterations) };
            this.train_logistic(&*collection.lock()?, &run, &recipients, &options)?
        };
        fn classifyLogistic(this: Ref<Store>; model: Ref<EncryptedLogisticModel>, query: Vec<u8>) -> Task<Vec<u8>> =
            this.classify_logistic(&model, &query)?;
    }
    Owner {
        fn logisticUpload(this: Ref<Owner>; id: String, rows: Mut<Rows>) -> Vec<u8> =
            this.logistic_upload(&id, &*rows.lock()?)?;
        fn logisticModel(this: Ref<Owner>; schema: Ref<TableSchema>, run: String, delivery: Vec<u8>) -> LogisticModel =
            this.logistic_model(&schema, &run, &delivery)?;
        fn logisticQuery(this: Ref<Owner>; rows: Mut<Rows>) -> Vec<u8> = this.logistic_query(&*rows.lock()?)?;
        fn logisticLabelNames(
            this: Ref<Owner>; schema: Ref<TableSchema>, query: Vec<u8>, answer: Vec<u8>
        ) -> Vec<String> = this.logistic_label_names(&schema, &query, &answer)?;
    }
}
