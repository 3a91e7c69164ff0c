//! A PostgreSQL server of a test's own, on a free loopback port.

use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub(super) struct Postgres {
    folder: TempDir,
    port: u16,
}

/// Debian keeps the server's programs off the path.
pub(super) fn program(name: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    versions.map(|it| it.path().join("bin").join(name)).filter(|it| it.exists()).max().unwrap_or(name.into())
}

impl Postgres {
    fn run(&self, name: &str, arguments: &[&str]) -> Result<(), String> {
        let mut command = Command::new(program(name));
        command.args(["-D", "data"]).args(arguments).current_dir(self.folder.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let done = command
            .output()
            .map_err(|error| format!("{name} can't be run ({error}); scripts/test installs it"))?;
        if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into()) }
    }

    pub(super) fn new() -> Self {
        let mut server = Self { folder: TempDir::new_in("/tmp").unwrap(), port: 0 };
        if rustix::process::geteuid().is_root() {
            chown(server.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        server
            .run("initdb", &["-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"])
            .unwrap();
        // Another test may take the port between its being found and its being used.
        let is_started = (0..5).any(|_| {
            server.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            server.start().is_ok()
        });
        assert!(is_started, "{:?}", std::fs::read_to_string(server.folder.path().join("log")));
        server
    }

    pub(super) fn start(&self) -> Result<(), String> {
        let settings = format!("-h 127.0.0.1 -p {} -k '' -c fsync=off -c shared_buffers=16MB", self.port);
        self.run("pg_ctl", &["start", "--wait", "--log", "log", "-o", &settings])
    }

    /// As if it had crashed: the next start has to recover.
    pub(super) fn stop(&self) -> Result<(), String> {
        self.run("pg_ctl", &["stop", "--wait", "--mode", "immediate"])
    }

    /// Every row of every table.
    pub(super) fn dump(&self) -> Vec<u8> {
        let dumped = Command::new(program("pg_dump")).arg(self.url()).output().unwrap();
        assert!(dumped.status.success());
        dumped.stdout
    }

    pub(super) fn url(&self) -> String {
        format!("postgres://test@127.0.0.1:{}/postgres", self.port)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
