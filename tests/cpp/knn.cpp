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

    LocalNetwork network;
    network.add_server(knn_owner, model.serve(owner, asker.public_identity()));
    const KnnClient client(asker, owner.public_identity(), model.schema());
    CHECK(network.run(knn_client, client.classify(queries)) == std::vector<size_t>{0, 1});

    const KnnClient stranger(Identity::generate(), owner.public_identity(), schema);
    CHECK(refused(VEILFIT_ERROR_LINK, [&] { network.run(knn_client, stranger.classify(queries)); }).party() ==
          knn_owner);
}

/// Runs a task by hand until it waits, passing what it sends to the other, and refusing every job.
static void take_turn(Task &task, const std::string &name, Task &other) {
    for (Event event = task.next_event(); !std::holds_alternative<Waiting>(event); event = task.next_event()) {
        CHECK(!std::holds_alternative<Done>(event));
        if (auto *send = std::get_if<Send>(&event)) other.receive(name, send->bytes);
        if (auto *job = std::get_if<Job>(&event)) task.refuse("not " + job->description);
    }
}

TEST(a_host_with_its_own_loop_refuses_a_job) {
    TableSchema schema({Column::numeric("height", Range::parse("0", "3", 2))}, {"tall", "short"});
    Rows rows(schema);
    rows.add_double({1.5, 2.0}, {"short", "tall"});
    const auto owner = Identity::generate(), asker = Identity::generate();
    Task serving = KnnModel(rows, 1).serve(owner, asker.public_identity());
    auto asking = KnnClient(asker, owner.public_identity(), schema).classify(rows);
    const Error error = refused(VEILFIT_ERROR_REFUSED, [&] {
        for (int turn = 0; turn < 1000; turn++) {
            take_turn(asking, knn_client, serving);
            take_turn(serving, knn_owner, asking);
        }
    });
    CHECK(std::string_view(error.what()).contains(R"(not {"job":"knn","rows":2})"));

    serving.peer_gone(knn_client);
    refused(VEILFIT_ERROR_PEER_GONE, [&] { take_turn(serving, knn_owner, asking); });
}
