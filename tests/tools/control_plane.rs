//! A real kube-apiserver and its etcd, on loopback.

use crate::installed::free_address;
use crate::support::Dir;
use crate::support::daemon::Daemon;

pub struct ControlPlane {
    pub url: String,
    _daemons: [Daemon; 2],
}

impl ControlPlane {
    /// `dir` has the `kubernetes` tools and the files of `make_certificates`. The server answers a little later.
    pub fn start(dir: &Dir, options: &str) -> Self {
        let [store, peer, api] = [(); 3].map(|()| free_address());
        let etcd = format!(
            "etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls http://{store} \
             --advertise-client-urls http://{store} --listen-peer-urls http://{peer}"
        );
        let api_server = format!(
            "kube-apiserver --etcd-servers http://{store} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {} \
             --endpoint-reconciler-type none --tls-cert-file server.pem --tls-private-key-file server.key --client-ca-file ca.pem \
             --service-account-key-file ca.pem --service-account-signing-key-file ca.key --service-account-issuer https://example.test \
             --service-cluster-ip-range 10.0.0.0/24 {options}",
            api.rsplit(':').next().unwrap()
        );
        let daemons = [Daemon::start(dir, &etcd, "etcd.log"), Daemon::start(dir, &api_server, "api.log")];
        Self { url: format!("https://{api}"), _daemons: daemons }
    }
}
