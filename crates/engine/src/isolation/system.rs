//! Process groups and resource limits. Outside Unix there are neither, and only the child itself is killed.

pub(super) use imp::{confine, end_own_group, in_own_group, kill_group};

#[cfg(unix)]
mod imp {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{self, Pid, Resource, Rlimit, Signal};

    pub(crate) fn in_own_group(command: &mut Command) {
        command.process_group(0);
    }

    pub(crate) fn kill_group(child: &mut Child) {
        let _ = process::kill_process_group(Pid::from_child(child), Signal::KILL);
        let _ = child.kill();
    }

    pub(crate) fn end_own_group() {
        // Started by hand, it may be in the group of someone's script.
        if process::getpgrp() == process::getpid() {
            let _ = process::kill_current_process_group(Signal::KILL);
        }
    }

    /// Limits this process, and each that it starts.
    pub(crate) fn confine(mebibytes: u64) -> io::Result<()> {
        // A stopped child must wake to see that its parent has gone. The signal also comes when the thread
        // that started the child ends, which is why it is not SIGKILL.
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(Signal::CONT))?;
        // A core dump would leave a confidential file's content on the disk.
        lower(Resource::Core, 0)?;
        // On Linux this counts all writable memory, and leaves out address space that is only reserved.
        let limited = lower(Resource::Data, mebibytes.saturating_mul(1 << 20));
        // macOS refuses limits that it would not enforce anyway.
        if cfg!(target_os = "macos") { Ok(()) } else { limited }
    }

    fn lower(resource: Resource, to: u64) -> io::Result<()> {
        let limit = Some(process::getrlimit(resource).current.map_or(to, |now| now.min(to)));
        Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
    }
}

#[cfg(not(unix))]
mod imp {
    use std::io;
    use std::process::{Child, Command};

    pub(crate) fn in_own_group(_: &mut Command) {}

    pub(crate) fn kill_group(child: &mut Child) {
        let _ = child.kill();
    }

    pub(crate) fn end_own_group() {}

    pub(crate) fn confine(_: u64) -> io::Result<()> {
        Ok(())
    }
}
