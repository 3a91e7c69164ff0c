//! Sign-in through an OpenID Connect provider, by the authorisation code flow with PKCE.

use std::time::Duration;

use affiant_register::{Cause, Fault, Result};
use openidconnect::core::{CoreAuthenticationFlow, CoreClient, CoreIdTokenClaims, CoreProviderMetadata};
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet,
    HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope,
    TokenResponse,
};
use serde::{Deserialize, Serialize};

const PATIENCE: Duration = Duration::from_secs(15);

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// Which of the provider's claims is an account's name.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// The e-mail address, which the provider must have verified.
    Email,
    /// The name that the person signs in with there.
    PreferredUsername,
    /// The provider's own id for the person.
    Sub,
}

/// An identity provider, and what this app is to it.
#[derive(Debug, Clone)]
pub struct Provider {
    issuer: IssuerUrl,
    client: ClientId,
    secret: Option<ClientSecret>,
    claim: Claim,
}

/// What a browser keeps while it is at the provider.
#[derive(Serialize, Deserialize)]
pub(crate) struct Visit {
    pub(crate) state: String,
    nonce: String,
    verifier: String,
    pub(crate) next: String,
}

fn is_secure(url: &ureq::http::Uri) -> bool {
    url.scheme_str() == Some("https") || affiant_encoder::is_loopback(url)
}

fn fetch(request: HttpRequest) -> Result<HttpResponse> {
    if !is_secure(request.uri()) {
        return Err(Fault::invalid("it names an address that is not https"));
    }
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(PATIENCE));
    let config = config
        .tls_config(affiant_encoder::tls())
        .proxy(affiant_encoder::proxy_for(request.uri()).map_err(Fault::invalid)?);
    let (agent, is_get) = (config.build().new_agent(), request.body().is_empty());
    let (head, mut body) = if is_get { agent.run(request.map(drop)) } else { agent.run(request) }
        .map_err(Fault::internal)?
        .into_parts();
    Ok(HttpResponse::from_parts(head, body.read_to_vec().map_err(Fault::internal)?))
}

/// An error with its causes.
fn told(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |it| it.source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

fn refused(error: impl std::error::Error) -> Fault {
    Fault::new(Cause::Forbidden, format!("the provider's answer is not accepted: {}", told(&error)))
}

impl Provider {
    /// A provider by its issuer's URL, which must be https unless it is on this machine.
    pub fn new(issuer: &str, client: &str, secret: Option<String>, claim: Claim) -> Result<Self> {
        let url =
            IssuerUrl::new(issuer.to_owned()).ok().filter(|_| issuer.parse().is_ok_and(|it| is_secure(&it)));
        let issuer = url.ok_or_else(|| Fault::invalid("an OpenID Connect issuer is an https:// URL"))?;
        Ok(Self {
            issuer,
            client: ClientId::new(client.to_owned()),
            secret: secret.map(ClientSecret::new),
            claim,
        })
    }

    /// The provider is asked afresh each time, since it changes its keys.
    fn client(&self, callback: String) -> Result<Client> {
        let unreached = |error| {
            Fault::new(Cause::Unavailable, format!("the sign-in provider can't be used: {}", told(&error)))
        };
        let metadata = CoreProviderMetadata::discover(&self.issuer, &fetch).map_err(unreached)?;
        let client = CoreClient::from_provider_metadata(metadata, self.client.clone(), self.secret.clone());
        Ok(client.set_redirect_uri(RedirectUrl::new(callback).map_err(Fault::invalid)?))
    }

    /// Where to send a browser, and what it must bring back. It blocks.
    pub(crate) fn begin(&self, callback: String, next: String) -> Result<(String, Visit)> {
        let (client, (challenge, verifier)) =
            (self.client(callback)?, PkceCodeChallenge::new_random_sha256());
        let request = client.authorize_url(
            CoreAuthenticationFlow::AuthorizationCode,
            CsrfToken::new_random,
            Nonce::new_random,
        );
        let (url, state, nonce) = request
            .add_scopes(["email", "profile"].map(|it| Scope::new(it.into())))
            .set_pkce_challenge(challenge)
            .url();
        Ok((
            url.into(),
            Visit {
                state: state.into_secret(),
                nonce: nonce.secret().clone(),
                verifier: verifier.into_secret(),
                next,
            },
        ))
    }

    fn name_in(&self, claims: &CoreIdTokenClaims) -> Option<String> {
        match self.claim {
            Claim::Email => {
                claims.email().filter(|_| claims.email_verified() == Some(true)).map(|it| it.to_string())
            }
            Claim::PreferredUsername => claims.preferred_username().map(|it| it.to_string()),
            Claim::Sub => Some(claims.subject().to_string()),
        }
    }

    /// The name that the provider vouches for. It blocks.
    pub(crate) fn finish(&self, callback: String, code: String, visit: &Visit) -> Result<String> {
        let client = self.client(callback)?;
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(refused)?;
        let tokens = exchange
            .set_pkce_verifier(PkceCodeVerifier::new(visit.verifier.clone()))
            .request(&fetch)
            .map_err(refused)?;
        let token =
            tokens.id_token().ok_or_else(|| Fault::new(Cause::Forbidden, "the provider sent no ID token"))?;
        let claims =
            token.claims(&client.id_token_verifier(), &Nonce::new(visit.nonce.clone())).map_err(refused)?;
        let nameless =
            "the provider gave no verified e-mail address, or none of the claim that names an account here";
        self.name_in(claims).ok_or_else(|| Fault::new(Cause::Forbidden, nameless))
    }
}
