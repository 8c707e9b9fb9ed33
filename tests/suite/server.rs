//! `chomp serve`, over a loopback socket.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use serde_json::{Value, json};

use crate::support::{Running, Sandbox, wait_until};

struct Server {
    address: String,
    _process: Running,
}

impl Server {
    fn start(sandbox: &Sandbox) -> Server {
        let (mut process, mut line) =
            (Running(sandbox.command("serve --port 0").stderr(Stdio::piped()).spawn().unwrap()), String::new());
        BufReader::new(process.0.stderr.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on http://").unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Server { address, _process: process }
    }

    fn send(&self, request: &str, body: &str) -> (u16, Value) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        // A server that refuses a body may hang up before it has all of it.
        let _ = write!(stream, "{request} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    fn get(&self, target: &str) -> (u16, Value) {
        self.send(&format!("GET {target}"), "")
    }
}

#[test]
fn routes_return_the_json_of_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 8x10").ok();
    let (before, server) = (sandbox.files("db"), Server::start(&sandbox));
    for text in ["8x10", "5,3,2", "3,2/2,1", "nim:3,4,5", "2x100000", "12,11,9,9,4"] {
        assert_eq!(server.get(&format!("/v1/query?position={text}")), (200, sandbox.json(&format!("query {text}"))));
    }
    assert_eq!(server.get("/v1/query?position=3x4&grundy=true").1, sandbox.json("query 3x4 --grundy"));
    assert_eq!(
        server.get("/v1/openings?board=8x10&min_moves=2").1,
        json!([sandbox.json("openings 8x10 --min-moves 2")])
    );
    let (info, description) = (server.get("/v1/info").1, server.get("/openapi.json").1);
    assert!(info["boards"] == sandbox.json("info")["boards"] && info.get("directory").is_none());
    assert!(description["paths"].as_object().unwrap().keys().eq(["/v1/info", "/v1/openings", "/v1/query"]));
    let (status, batch) = server.send("POST /v1/query", r#"{"positions":["8x10","3,5","30x31","11,9,9,4"]}"#);
    assert_eq!((status, &batch[0], &batch[3]["source"]), (200, &sandbox.json("query 8x10"), &json!("search")));
    assert_eq!([&batch[1]["line"], &batch[1]["status"], &batch[2]["status"]], [2, 400, 404]);
    assert!(sandbox.files("db") == before);
}

#[test]
fn errors_are_json_with_the_right_status() {
    let sandbox = Sandbox::new();
    sandbox.write("secret", "a < b");
    let server = Server::start(&sandbox);
    let many = json!(vec!["1"; 10_001]).to_string();
    for (request, body, status) in [
        ("GET /v1/query", "", 400),
        ("GET /v1/query?position=3,5", "", 400),
        ("GET /v1/query?position=poset:secret", "", 400),
        ("GET /page/turn?position=POSET:secret", "", 400),
        ("GET /v1/query?position=3x3&grundy=maybe", "", 400),
        ("POST /v1/query", "3x3", 400),
        ("GET /v1/openings?board=30x31", "", 404),
        ("GET /nowhere", "", 404),
        ("DELETE /v1/info", "", 405),
        (&format!("GET /v1/query?position={}1", "1,".repeat(5000)), "", 413),
        ("GET /v1/openings?board=2x1000000000", "", 413),
        ("POST /v1/query", &many, 413),
        ("POST /v1/query", &" ".repeat((1 << 20) + 1), 413),
    ] {
        let reply = server.send(request, body);
        assert!(reply.0 == status && reply.1["error"].is_string(), "{request}: {reply:?}");
    }
    let (status, refusal) = server.get("/v1/query?position=30x31");
    assert_eq!((status, &refusal["solve"]), (404, &json!("chomp solve 30x31")));
}

#[test]
fn boards_finished_by_a_solve_appear_without_a_restart() {
    let sandbox = Sandbox::new();
    let (server, target) = (Server::start(&sandbox), "/v1/query?position=9,7,7,2");
    assert_eq!(server.get(target).1["source"], "search");
    sandbox.run("solve 4x9").ok();
    wait_until(|| server.get(target).1["source"] == "table");
}

#[test]
fn a_flood_of_searches_is_turned_away_while_probes_are_answered() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 5x6").ok();
    let server = &Server::start(&sandbox);
    std::thread::scope(|scope| {
        let ask = |n| {
            scope.spawn(move || {
                server.get(&format!("/v1/query?position={},{},13^10&grundy=1", 40 - n / 10, 14 + n % 10)).0
            })
        };
        let searches: Vec<_> = (0..60).map(ask).collect();
        while searches.iter().any(|search| !search.is_finished()) {
            assert_eq!(server.get("/v1/query?position=5,3,2").1["source"], "table");
        }
        let statuses: Vec<u16> = searches.into_iter().map(|search| search.join().unwrap()).collect();
        assert!(
            statuses.contains(&503) && statuses.iter().all(|status| [200, 404, 503].contains(status)),
            "{statuses:?}"
        );
    });
}
