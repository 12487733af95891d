# A modular Maven project that has only the installed jar, in a local repository of the test's own.
needs Java javac mvn

repository=$ROOT/build/packages/maven
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
rm -rf "$repository/veilfit"
make -sC "$ROOT" install-java MAVEN_FLAGS="-Dmaven.repo.local='$repository'"

mkdir -p src/main/java/user
cat >pom.xml <<END
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>user</groupId><artifactId>user</artifactId><version>1</version>
  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency><groupId>veilfit</groupId><artifactId>veilfit</artifactId><version>$version</version></dependency>
  </dependencies>
</project>
END
echo 'module user { requires veilfit; }' >src/main/java/module-info.java
cat >src/main/java/user/Main.java <<'END'
package user;

import module veilfit;
import java.util.List;

class Main {
    void main() {
        List<KeyShare> shares = SecretKey.generate(2048).split(2, 2);
        PublicKey key = shares.get(0).publicKey();
        Identity storeId = Identity.generate(), leadId = Identity.generate(), ownerId = Identity.generate();
        OwnerSecretKey ownerKey = OwnerSecretKey.generate(key);
        Roster roster = Roster.create(key);
        roster.addServer("store", Role.STORE, storeId.publicIdentity());
        roster.addServer("lead", Role.LEAD, leadId.publicIdentity());
        roster.addOwner("owner", ownerId.publicIdentity(), ownerKey.publicKey());
        Owner owner = Owner.create(ownerId, ownerKey, roster);
        Store store = Store.create(storeId, shares.get(0), roster);
        LocalNetwork network = LocalNetwork.create();
        network.addServer("lead", Node.create(leadId, shares.get(1), roster).serve());

        List<String> classes = List.of("cooking", "weather");
        TextSchema schema = TextSchema.create(classes, TextFeatures.hashed(256), 1, 100);
        Documents examples = Documents.of(schema.features(), List.of("小火炖汤", "rain and wind"));
        TextCorpus corpus = TextCorpus.create(key, schema);
        corpus.add(roster, owner.textUpload(schema, "1", examples, classes));
        TextModel model = network.run("store", store.trainText(corpus));
        byte[] query = owner.textQuery(schema, Documents.of(schema.features(), List.of("more rain", "炖汤")));
        byte[] answer = network.run("store", store.classifyText(model, query));
        IO.println(Veilfit.version() + " " + owner.textLabels(schema, query, answer));
    }
}
END
cp -r "$ROOT/.mvn" .
mvn --batch-mode --quiet -Dmaven.repo.local="$repository" org.apache.maven.plugins:maven-compiler-plugin:3.16.0:compile
java --module-path "target/classes:$repository/veilfit/veilfit/$version/veilfit-$version.jar" \
    --enable-native-access=veilfit --module user/user.Main 2>&1 | diff - <(echo "$version [weather, cooking]")
