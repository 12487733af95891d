//! Secure sum, and naive Bayes across organisations.

use veilfit::*;

handles!(Organisation, Aggregator, BayesModel);
handles!(mut Federation, BayesTally);

natives! {
    SecretKey {
        static generateUnsplittable(bits: usize) -> SecretKey = SecretKey::generate_unsplittable(bits)?;
    }
    Federation {
        static create(server: String, identity: Ref<PublicIdentity>) -> Federation = Federation::new(&server, &identity)?;
        static fromBytes(bytes: Vec<u8>) -> Federation = Federation::from_bytes(&bytes)?;
        fn add(this: Mut<Federation>; name: String, identity: Ref<PublicIdentity>, key: Ref<PublicKey>) =
            this.lock()?.add(&name, &identity, &key)?;
        fn server(this: Mut<Federation>) -> String = this.lock()?.server().into();
        fn organisationNames(this: Mut<Federation>) -> Vec<String> =
            this.lock()?.organisations().map(str::to_owned).collect();
        fn identityOf(this: Mut<Federation>; name: String) -> PublicIdentity = this.lock()?.identity_of(&name)?.clone();
        fn keyOf(this: Mut<Federation>; name: String) -> PublicKey = this.lock()?.key_of(&name)?.clone();
        fn toBytes(this: Mut<Federation>) -> Vec<u8> = this.lock()?.to_bytes();
    }
    Organisation {
        static create(identity: Ref<Identity>, key: Ref<SecretKey>, federation: Mut<Federation>) -> Organisation =
            Organisation::new(&identity, &key, &*federation.lock()?)?;
        fn name(this: Ref<Organisation>) -> String = this.name().into();
        fn sum(this: Ref<Organisation>; values: Ref<Plaintexts>) -> Task<Plaintexts> = this.sum(&values)?;
        fn trainBayes(this: Ref<Organisation>; tally: Mut<BayesTally>) -> Task<BayesModel> =
            this.train_bayes(&*tally.lock()?)?;
    }
    Aggregator {
        static create(identity: Ref<Identity>, federation: Mut<Federation>) -> Aggregator =
            Aggregator::new(&identity, &*federation.lock()?)?;
        fn sum(this: Ref<Aggregator>; range: Ref<Range>, size: usize) -> Task<Plaintexts> = this.sum(&range, size)?;
        fn trainBayes(this: Ref<Aggregator>; schema: Ref<TableSchema>) -> Task<BayesModel> = this.train_bayes(&schema)?;
    }
    BayesTally {
        static create(schema: Ref<TableSchema>) -> BayesTally = BayesTally::new(&schema)?;
        fn add(this: Mut<BayesTally>; rows: Mut<Rows>) = this.lock()?.add(&*rows.lock()?)?;
        fn rows(this: Mut<BayesTally>) -> u64 = this.lock()?.rows();
    }
    BayesModel {
        static fromJson(json: String) -> BayesModel = BayesModel::from_json(&json)?;
        fn schema(this: Ref<BayesModel>) -> TableSchema = this.schema().clone();
        fn labelsOf(this: Ref<BayesModel>; rows: Mut<Rows>) -> Vec<usize> = this.predict(&*rows.lock()?)?;
        fn probabilities(this: Ref<BayesModel>; rows: Mut<Rows>) -> Vec<Vec<f64>> =
            this.probabilities(&*rows.lock()?)?.chunks(this.schema().labels().len()).map(Vec::from).collect();
        fn toJson(this: Ref<BayesModel>) -> String = this.to_json();
    }
}
