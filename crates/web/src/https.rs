//! The certificate that the app serves HTTPS with.

use std::path::Path;
use std::sync::Arc;

use affiant_register::{Fault, Result};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tls_listener::TlsListener;
use tls_listener::rustls::TlsAcceptor;
use tokio::net::TcpListener;

/// A certificate with its key.
#[derive(Debug, Clone)]
pub struct Https(Arc<ServerConfig>);

impl Https {
    /// From PEM files: the certificate followed by any intermediate ones, and its private key.
    pub fn from_files(certificate: &Path, key: &Path) -> Result<Self> {
        let unread = |path: &Path, what: &str, error| {
            Fault::invalid(format!("{} gives no {what} in PEM form: {error}", path.display()))
        };
        let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
        let chain: Vec<_> = chain.map_err(|error| unread(certificate, "certificate", error))?;
        let secret = PrivateKeyDer::from_pem_file(key).map_err(|error| unread(key, "private key", error))?;
        let config = ServerConfig::builder_with_provider(affiant_encoder::cryptography().into())
            .with_safe_default_protocol_versions();
        let config = config.and_then(|it| it.with_no_client_auth().with_single_cert(chain, secret));
        let unfit = |error| {
            Fault::invalid(format!(
                "{} and {} are not a certificate and its key: {error}",
                certificate.display(),
                key.display()
            ))
        };
        Ok(Self(config.map_err(unfit)?.into()))
    }

    pub(crate) fn listener(self, plain: TcpListener) -> TlsListener<TcpListener, TlsAcceptor> {
        TlsListener::new(TlsAcceptor::from(self.0), plain)
    }
}
