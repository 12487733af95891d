// Private kNN.
#include "support.hpp"

TEST(a_knn_client_gets_its_labels_from_a_saved_model) {
    TableSchema schema({Column::numeric("height", Range::parse("0", "3", 2))}, {"tall", "short"});
    Rows train(schema), queries(schema);
    train.add_double({1.5, 1.55, 1.6, 1.9, 2.0}, {"short", "short", "tall", "tall", "tall"});
    queries.add_text({"1.6", "1.8"});
    refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { KnnModel(train, 6); });

    const auto owner = Identity::generate(), asker = Identity::generate();
    const auto model = KnnModel::load(owner, KnnModel(train, 3).save(owner));
    CHECK(model.rows() == 5 && model.k() == 3);

    Network network;
    network.serve(knn_owner, model.serve(owner, asker.public_identity()));
    const KnnClient client(asker, owner.public_identity(), model.schema());
    CHECK(network.run(knn_client, client.classify(queries)) == std::vector<size_t>{0, 1});

    const KnnClient stranger(Identity::generate(), owner.public_identity(), schema);
    CHECK(refused(VEILFIT_ERROR_LINK, [&] { network.run(knn_client, stranger.classify(queries)); }).party() ==
          knn_owner);
}
