// Secure sum and federated Bayes.
#include <cmath>

#include "support.hpp"

TEST(three_organisations_add_vectors_and_train) {
    const Texts names{"ann", "bo", "cy"};
    const auto hub = Identity::generate();
    Federation made("hub", hub.public_identity());
    std::vector<Identity> identities;
    std::vector<SecretKey> keys;
    for (const auto &name : names) {
        identities.push_back(Identity::generate());
        keys.push_back(SecretKey::generate_unsplittable(2048));
        made.add(name, identities.back().public_identity(), keys.back().public_key());
    }
    const auto federation = Federation::load(made.save());
    CHECK(federation.names() == Texts{"hub", "ann", "bo", "cy"});
    CHECK(federation.identity("hub") == hub.public_identity());
    CHECK(same(federation.key("bo").save(), keys[1].public_key().save()));
    refused(VEILFIT_ERROR_KEY_MISMATCH, [&] { Organisation(identities[0], keys[1], federation); });

    const TableSchema schema({Column::categorical("sky", {"blue", "grey"})}, {"dry", "wet"});
    LocalNetwork adding, training;
    std::vector<TaskOf<Plaintexts>> sums;
    for (size_t i = 0; i < names.size(); i++) {
        const Organisation organisation(identities[i], keys[i], federation);
        sums.push_back(organisation.sum(plain({14 + static_cast<int64_t>(i), -99})));
        adding.start(organisation.name(), sums.back());
        Rows rows(schema);
        rows.add_text({i < 2 ? "blue" : "grey"}, {i < 2 ? "dry" : "wet"});
        BayesTally tally(schema);
        tally.add(rows);
        CHECK(tally.rows() == 1);
        auto task = organisation.train_bayes(tally);
        training.start(organisation.name(), task);
    }
    const Aggregator server(hub, federation);
    CHECK(adding.run("hub", server.sum(Range::integers(-99, 99), 2)).to_int64() == Ints{45, -297});
    for (auto &sum : sums) CHECK(sum.take().to_int64() == Ints{45, -297});

    const auto model = BayesModel::from_json(training.run("hub", server.train_bayes(schema)).to_json());
    Rows asked(model.schema());
    asked.add_text({"grey", "blue"});
    // Grey is 2 * 1/4 against 1 * 2/3.
    CHECK(model.predict(asked) == std::vector<size_t>{1, 0});
    CHECK(std::abs(model.probabilities(asked).at(1) - 4.0 / 7) < 1e-12);
}
