//! The k nearest neighbours.

use std::convert::Infallible;

use veilfit::*;

handles!(KnnModel, KnnClient);

natives! {
    KnnModel {
        static ownerName() -> String = KNN_OWNER.into();
        static maxNeighbours() -> usize = MAX_NEIGHBOURS;
        static create(rows: Mut<Rows>, k: usize) -> KnnModel = KnnModel::new(&*rows.lock()?, k)?;
        static fromBytes(owner: Ref<Identity>, bytes: Vec<u8>) -> KnnModel = KnnModel::from_bytes(&owner, &bytes)?;
        fn schema(this: Ref<KnnModel>) -> TableSchema = this.schema().clone();
        fn rows(this: Ref<KnnModel>) -> usize = this.rows();
        fn k(this: Ref<KnnModel>) -> usize = this.k();
        fn serve(this: Ref<KnnModel>; owner: Ref<Identity>, client: Ref<PublicIdentity>) -> Task<Infallible> =
            this.serve(&owner, &client)?;
        fn toBytes(this: Ref<KnnModel>; owner: Ref<Identity>) -> Vec<u8> = this.to_bytes(&owner)?;
    }
    KnnClient {
        static name() -> String = KNN_CLIENT.into();
        static create(identity: Ref<Identity>, owner: Ref<PublicIdentity>, schema: Ref<TableSchema>) -> KnnClient =
            KnnClient::new(&identity, &owner, &schema)?;
        fn classify(this: Ref<KnnClient>; queries: Mut<Rows>) -> Task<Vec<usize>> = this.classify(&*queries.lock()?)?;
    }
}
