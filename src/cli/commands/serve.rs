use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::cli::{Common, Done, failure::note};

/// Answer queries over HTTP, and serve a page to play on
///
/// The server never writes, and reads no file but the database's. It describes itself at /openapi.json.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp serve\n  chomp serve --port 0 --allow-origin http://localhost:3000")]
pub struct Args {
    /// The port; 0 picks a free one
    #[arg(long, value_name = "P", default_value_t = 8080)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// On loopback, also answer to this host name, such as a proxy's
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// Let the pages of this origin call the API, such as `https://example.org`; * lets all
    #[arg(long, value_name = "ORIGIN", value_parser = crate::server::parse_origin)]
    allow_origin: Vec<axum::http::HeaderValue>,
}

/// Without a port, which does not tell hosts apart.
fn host_name(text: &str) -> Result<String, axum::http::uri::InvalidUri> {
    Ok(text.parse::<axum::http::uri::Authority>()?.host().to_owned())
}

impl Args {
    pub fn run(self, common: &Common) -> Done {
        let announce = |address| note!("listening on http://{address}");
        let database = common.database()?;
        let address = SocketAddr::new(self.host, self.port);
        Ok(crate::server::serve(database, address, self.allow_host, self.allow_origin, announce)?)
    }
}
