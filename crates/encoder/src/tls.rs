//! TLS for every connection that affiant makes or takes.

/// The cryptography of every HTTPS connection.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the other provider adds minutes to every build"
)]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// How every request is secured. The system's roots are used, since bundled ones fail behind a company's proxy.
pub fn tls() -> ureq::tls::TlsConfig {
    ureq::tls::TlsConfig::builder()
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(cryptography().into())
        .build()
}
