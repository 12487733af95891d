// Frequent itemsets.
#include "support.hpp"

TEST(baskets_are_uploaded_mined_and_withdrawn) {
    Deployment all = deploy();
    const BasketSchema schema = BasketSchema::load(BasketSchema(Texts{"tea", "jam", "bread"}).save());
    CHECK(schema.items() == Texts{"bread", "jam", "tea"} && schema.max_baskets() == 10000000);
    Baskets baskets(schema);
    for (const Texts &items : {Texts{"tea", "bread"}, Texts{"tea", "jam", "bread"}, Texts{"bread"}, Texts{}})
        baskets.add(items);
    CHECK(refused(VEILFIT_ERROR_INVALID_ARGUMENT, [&] { baskets.add({"tea", "milk"}); }).index() == 1u);

    const PublicKey key = secret_key().public_key();
    BasketCollection collection(key, schema);
    const UploadId name = collection.add(all.roster, basket_upload(all.owner, "may", baskets));
    const Baskets fetched = open_baskets(all.owner, collection.schema(), collection.fetch(name));
    CHECK(fetched.size() == 4 && fetched.at(0) == Texts{"bread", "tea"});

    Mining mining;
    mining.min_fraction = 0.5;
    const auto found = FrequentItemsets::load(key, all.run(mine_itemsets(all.store, collection, mining)).save());
    CHECK(found.size() == 3 && found.items(2) == Texts{"bread", "tea"} &&
          found.candidates() == std::vector<size_t>{3, 1});
    const Bytes delivery = all.run(deliver_supports(all.store, found, "ann", "spring"));
    const Supports supports = open_supports(all.owner, schema, delivery, "spring");
    CHECK(supports.baskets() == 4 && supports.counts() == std::vector<uint64_t>{3, 2, 2});
    const std::vector<Rule> rules = supports.rules(0.9);
    CHECK(rules.size() == 1 && supports.items(rules[0].antecedent) == Texts{"tea"} && rules[0].lift == 4.0 / 3);

    BasketCollection rest = BasketCollection::load(key, collection.save()).clone();
    rest.withdraw(name);
    CHECK(rest.uploads().empty() && rest.baskets() == 0 && collection.uploads().at(0).id == "may");
    CHECK(collection.apply_withdrawal(all.roster, all.owner.withdrawal("may")) == name && collection.baskets() == 0);
}
