//! A roster's saved form, and the fingerprint and listing by which people compare two.

use serde_json::{Value, json};

use super::{MAX_OWNERS, MAX_SERVERS, Member, Role, Roster, SavedOwnerKey};
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{Kind, fingerprint, format_of, load, save};
use crate::base::{Result, ensure, error};
use crate::link::{PublicIdentity, Rules};

impl Roster {
    /// The saved form. It is not signed, so it must reach each party by a trusted route, or each must compare
    /// its [`fingerprint`](Self::fingerprint) with the others'.
    pub fn to_bytes(&self) -> Vec<u8> {
        save(Kind::ROSTER, self.key, |writer| {
            self.rules.write(writer.text(&self.name));
            writer.size(self.members.by_identity.len());
            self.servers().chain(self.owners()).for_each(|member| member.write(writer));
        })
    }

    /// Loads what [`to_bytes`](Self::to_bytes) saves. A roster of format 1 has no name, and the default rules.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let invalid = |cause| error!(Format, "the saved roster is invalid: {cause}");
        load(Kind::ROSTER, bytes, |key, reader| {
            let format = format_of(bytes);
            let mut roster = Self::under(key);
            if format > 1 {
                roster.set_name(reader.text()?).map_err(invalid)?;
                roster.rules = Rules::read(reader)?.into();
            }
            for _ in 0..reader.size(MAX_SERVERS + MAX_OWNERS)? {
                roster.add(Member::read(format, reader)?).map_err(invalid)?;
            }
            Ok(roster)
        })
    }

    /// A short text that differs if anything does: the key, the name, a rule, or any party's role or keys.
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.to_bytes())
    }

    /// A listing for people, as JSON: the name, fingerprint, key id and rules, and each party with the fingerprint
    /// of its identity.
    pub fn to_json(&self) -> String {
        let entry = |member: &Member| {
            let role = format!("{:?}", member.role).to_lowercase();
            json!({"name": member.name, "role": role, "identity": member.identity.fingerprint()})
        };
        let listing = json!({
            "name": self.name(),
            "fingerprint": self.fingerprint(),
            "key": self.key.to_string(),
            "rules": self.rules(),
            "parties": self.servers().chain(self.owners()).map(entry).collect::<Value>(),
        });
        format!("{listing:#}")
    }

    /// What both ends of a link must agree on: the key id and the servers, but not the owners or the rules.
    pub(in crate::link) fn charter(&self) -> Vec<u8> {
        encode(|writer| {
            writer.raw(&self.key.0).size(self.members.servers.len());
            for server in self.servers() {
                server.identity.write(writer.text(&server.name).u8(server.role as u8));
            }
        })
    }
}

impl Member {
    fn write(&self, writer: &mut Writer) {
        self.identity.write_whole(writer.text(&self.name).u8(self.role as u8));
        writer.bytes(&self.owner_key.base).bytes(&self.owner_key.proof);
    }

    fn read(format: u8, reader: &mut Reader) -> Result<Self> {
        let name = reader.text()?.to_owned();
        let role = Role::ALL.get(usize::from(reader.u8()?)).copied();
        let role = role.ok_or_else(|| error!(Format, "an entry of the roster is neither a server nor an owner"))?;
        let identity = PublicIdentity::read_whole(format, reader)?;
        let base = reader.bytes()?.to_vec();
        let proof = if format > 1 { reader.bytes()?.to_vec() } else { Vec::new() };
        ensure!(
            role == Role::Owner || base.len() + proof.len() == 0,
            Format,
            "a server on the roster has an owner key"
        );
        Ok(Self { name, role, identity, owner_key: SavedOwnerKey { base, proof, ..SavedOwnerKey::default() } })
    }
}
