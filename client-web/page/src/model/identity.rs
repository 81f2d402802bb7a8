//! Who this browser is to the server, and who it has been.

/// How many players a browser remembers, the present one included.
const MOST_PLAYERS: usize = 50;
/// The cookie holds the present player, the first one, and this many of the latest others.
const RECENT_IN_COOKIE: usize = 3;

/// The player that this browser is now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    pub token: Option<String>,
    /// The player to offer first as a way back.
    pub former: Option<String>,
    /// The token that `token` replaces, until the server has accepted `token`.
    pub revoking: Option<String>,
    /// Whether the server has been asked to erase this player. Its answer may never arrive.
    pub erasing: bool,
}

/// Every player that this browser has been.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    /// The most recently used comes first.
    pub players: Vec<KnownPlayer>,
    /// Whether the browser has been asked to keep this site's storage for good.
    pub asked_to_persist: bool,
}

/// One entry of the [`Roster`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownPlayer {
    pub token: String,
    /// As the server last gave it.
    pub name: Option<String>,
    /// The server did not know the token. It is kept, since the server may only have been started
    /// on the wrong data.
    pub refused: bool,
    /// The browser's first player is probably its owner, and is never dropped to make room.
    pub first: bool,
}

/// The identity and the roster, which change together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Players {
    pub identity: Identity,
    pub roster: Roster,
}

impl Players {
    /// Adds to the roster the tokens that only the identity has, as after an earlier release has
    /// written it.
    pub fn new(identity: Identity, roster: Roster) -> Self {
        let mut players = Self {
            identity: identity.clone(),
            roster,
        };
        for token in [identity.former, identity.token].iter().flatten() {
            players.entry(token);
        }
        players
    }

    /// Whether this token is the present one.
    pub fn is(&self, token: &str) -> bool {
        self.identity.token.as_deref() == Some(token)
    }

    /// Whether this token is the present one or an earlier one.
    pub fn knows(&self, token: &str) -> bool {
        self.position(token).is_some()
    }

    /// The players to go back to, the latest first.
    pub fn earlier(&self) -> impl Iterator<Item = &KnownPlayer> {
        let is_present =
            |token: &str| self.is(token) || self.identity.revoking.as_deref() == Some(token);
        self.roster
            .players
            .iter()
            .filter(move |player| !is_present(&player.token))
    }

    /// Becomes another player by choice.
    pub fn switch_to(&mut self, token: &str) {
        if !self.is(token) {
            self.identity.former = self.identity.token.take();
            self.set_token(token);
        }
    }

    /// Takes in the server's answer to a hello that carried `offered`. Afterwards `token` may not
    /// be the present one, and the socket must then say hello again.
    pub fn welcome(&mut self, offered: Option<&str>, token: &str, name: &str) {
        // Another tab has changed the player meanwhile. That one wins, so that a browser is one
        // player.
        if self.identity.token.as_deref() != offered {
            return;
        }
        match (offered, self.identity.revoking.take()) {
            (None, _) => self.set_token(token),
            (Some(offered), revoking) if offered == token => {
                if let Some(revoked) = revoking {
                    self.entry(token).first |= self.entry(&revoked).first;
                    self.forget(&revoked);
                }
            }
            (Some(offered), Some(still_good)) => {
                self.entry(offered).refused = true;
                return self.set_token(&still_good);
            }
            (Some(offered), None) if self.identity.erasing => {
                self.erased(offered);
                if self.identity.token.is_some() {
                    return;
                }
                self.set_token(token);
            }
            (Some(offered), None) => {
                self.entry(offered).refused = true;
                self.identity.former.get_or_insert_with(|| offered.into());
                self.set_token(token);
            }
        }
        let player = self.entry(token);
        (player.name, player.refused) = (Some(name.into()), false);
    }

    /// Notes the present player's name, for when they are an earlier one.
    pub fn rename(&mut self, token: &str, name: &str) {
        if self.is(token) {
            self.entry(token).name = Some(name.into());
        }
    }

    /// Takes the token that is to replace `old`, unless another tab has already replaced it.
    pub fn begin_revoking(&mut self, old: &str, new: &str) {
        if self.is(old) {
            self.entry(new).name = self.entry(old).name.clone();
            self.set_token(new);
            self.identity.revoking = Some(old.into());
        }
    }

    /// Forgets an erased player, and goes back to the latest one that the server still knew.
    pub fn erased(&mut self, token: &str) {
        self.forget(token);
        if self.is(token) {
            self.identity = Identity::default();
            let previous = self.earlier().find(|player| !player.refused).cloned();
            if let Some(previous) = previous {
                self.set_token(&previous.token);
            }
            let former = self.earlier().next().map(|player| player.token.clone());
            self.identity.former = former;
        }
    }

    /// Gives up the way back to a player.
    pub fn forget(&mut self, token: &str) {
        self.roster.players.retain(|player| player.token != token);
        self.identity.former.take_if(|former| former == token);
    }

    /// What the cookie should hold: tokens joined by dots, the present one first.
    pub fn cookie(&self) -> Option<String> {
        let mut cookie = self.identity.token.clone()?;
        for (index, player) in self.earlier().enumerate() {
            if index < RECENT_IN_COOKIE || player.first {
                cookie.push('.');
                cookie.push_str(&player.token);
            }
        }
        Some(cookie)
    }

    /// Takes up the cookie's players. A token that this page has already left behind does not
    /// replace its own.
    pub fn restore(&mut self, cookie: &str) {
        let Some(latest) = cookie.split('.').next().filter(|token| !token.is_empty()) else {
            return;
        };
        if self.identity.token.is_none() || !self.knows(latest) {
            for token in cookie.rsplit('.') {
                self.switch_to(token);
            }
        }
    }

    fn set_token(&mut self, token: &str) {
        let former = self.identity.former.take().filter(|former| former != token);
        self.identity = Identity {
            token: Some(token.into()),
            former,
            revoking: None,
            erasing: false,
        };
        let player = self.entry(token).clone();
        self.forget(token);
        self.roster.players.insert(0, player);
    }

    fn position(&self, token: &str) -> Option<usize> {
        self.roster
            .players
            .iter()
            .position(|player| player.token == token)
    }

    /// The token's entry, which is added if need be.
    fn entry(&mut self, token: &str) -> &mut KnownPlayer {
        let position = self.position(token);
        let players = &mut self.roster.players;
        if position.is_none() {
            if players.len() >= MOST_PLAYERS
                && let Some(least_recent) = players.iter().rposition(|player| !player.first)
            {
                players.remove(least_recent);
            }
            let first = players.is_empty();
            players.insert(
                0,
                KnownPlayer {
                    token: token.into(),
                    first,
                    ..KnownPlayer::default()
                },
            );
        }
        &mut players[position.unwrap_or(0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner() -> Players {
        let mut players = Players::default();
        players.welcome(None, "owner", "Ann");
        players
    }

    fn earlier(players: &Players) -> Vec<&str> {
        players
            .earlier()
            .map(|player| player.token.as_str())
            .collect()
    }

    #[test]
    fn the_first_player_outlasts_any_number_of_guests() {
        let mut players = owner();
        (0..200).for_each(|guest| players.switch_to(&guest.to_string()));
        let earlier = earlier(&players);
        assert_eq!(
            (earlier.len(), earlier[0], earlier[48]),
            (49, "198", "owner")
        );
        assert_eq!(players.cookie().unwrap(), "199.198.197.196.owner");
    }

    #[test]
    fn a_new_token_replaces_the_old_only_once_it_is_accepted() {
        let mut players = owner();
        players.begin_revoking("owner", "new");
        players.begin_revoking("owner", "from another tab");
        assert!(players.is("new") && players.knows("owner") && earlier(&players).is_empty());

        let mut refused = players.clone();
        refused.welcome(Some("new"), "stranger", "Bob");
        assert!(refused.is("owner") && !refused.knows("stranger"));

        players.welcome(Some("new"), "new", "Ann");
        let only = KnownPlayer {
            token: "new".into(),
            name: Some("Ann".into()),
            refused: false,
            first: true,
        };
        assert_eq!(players.roster.players, [only]);
    }

    #[test]
    fn an_erasure_whose_answer_is_lost_leads_back_past_refused_players() {
        let mut players = owner();
        players.switch_to("revoked");
        players.welcome(Some("revoked"), "guest", "Bob");
        players.identity.erasing = true;
        players.welcome(Some("guest"), "stranger", "Cat");
        assert!(players.is("owner"));
        assert_eq!(earlier(&players), ["revoked"]);
    }

    #[test]
    fn a_cookie_restores_earlier_players_but_never_goes_back_to_one() {
        let mut players = Players::default();
        players.restore("guest.owner");
        assert_eq!(players.cookie().unwrap(), "guest.owner");
        players.switch_to("third");
        players.restore("guest.owner");
        assert!(players.is("third"));
    }
}
