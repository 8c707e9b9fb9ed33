//! `chomp serve`, over a loopback socket.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    live_files::overwrite,
    support::{Running, Sandbox, start, wait_until},
};

struct Server {
    address: String,
    log: BufReader<std::process::ChildStderr>,
    _process: Running,
}

impl Server {
    fn start(sandbox: &Sandbox) -> Server {
        Server::of(sandbox.command("serve --port 0"))
    }

    fn of(mut command: std::process::Command) -> Server {
        let mut process = Running(start(command.stderr(Stdio::piped())));
        let mut line = String::new();
        let mut log = BufReader::new(process.0.stderr.take().unwrap());
        log.read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on http://").unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Server { address, log, _process: process }
    }

    fn begin(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    fn send(&self, request: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let mut reply = Vec::new();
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
    let before = sandbox.files("db");
    let server = Server::start(&sandbox);
    for text in ["8x10", "5,3,2", "3,2/2,1", "nim:3,4,5", "2x100000", "12,11,9,9,4"] {
        assert_eq!(server.get(&format!("/v1/query?position={text}")), (200, sandbox.json(&format!("query {text}"))));
    }
    assert_eq!(server.get("/v1/query?position=30x31&any=true").1, sandbox.json("query 30x31 --any"));
    assert_eq!(
        server.get("/v1/openings?board=25x26&any=true").1,
        json!(sandbox.run("openings 25x26 --any --format json").lines())
    );
    assert_eq!(server.get("/v1/query?position=3x4&grundy=true").1, sandbox.json("query 3x4 --grundy"));
    assert_eq!(
        server.get("/v1/openings?board=8x10&min_moves=2").1,
        json!([sandbox.json("openings 8x10 --min-moves 2")])
    );
    let info = server.get("/v1/info").1;
    let description = server.get("/openapi.json").1;
    assert!(info["boards"] == sandbox.json("info")["boards"] && info.get("directory").is_none());
    assert!(description["paths"].as_object().unwrap().keys().eq([
        "/v1/bites",
        "/v1/info",
        "/v1/moves",
        "/v1/openings",
        "/v1/query"
    ]));
    for operations in description["paths"].as_object().unwrap().values() {
        let mut statuses = operations.as_object().unwrap().values().map(|operation| &operation["responses"]);
        assert!(statuses.all(|statuses| statuses["400"].is_object() && statuses["403"].is_object()));
    }
    let (status, batch) = server.send("POST /v1/query", r#"{"positions":["8x10","3,5","30x31","11,9,9,4"]}"#);
    assert_eq!((status, &batch[0], &batch[3]["source"]), (200, &sandbox.json("query 8x10"), &json!("search")));
    assert_eq!([&batch[1]["line"], &batch[1]["status"], &batch[2]["status"]], [2, 400, 404]);
    assert!(sandbox.files("db") == before);
}

#[test]
fn an_app_needs_no_rules_of_its_own() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for flag in ["best_move", "depth", "outcome_only"] {
        let expected = sandbox.json(&format!("query 5,3,2 --{}", flag.replace('_', "-")));
        assert_eq!(server.get(&format!("/v1/query?position=5,3,2&{flag}=true")).1, expected);
        let in_body =
            server.send("POST /v1/query", &json!({"positions": [[5, 3, 2], "5,3,2"], flag: true}).to_string());
        assert_eq!(in_body.1, json!([expected, expected]));
    }
    assert_eq!(
        server
            .send("POST /v1/query", "[[2,3],[-1],[]]")
            .1
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["status"] == 400)
            .count(),
        3
    );
    for (route, command) in [
        ("openings?known=true&min_moves=3", "openings --known --min-moves 3"),
        ("openings?board=4x5&evidence=true", "openings 4x5 --evidence"),
        ("bites?board=4x5", "bites 4x5"),
    ] {
        assert_eq!(
            server.get(&format!("/v1/{route}")).1,
            json!(sandbox.run(&format!("{command} --format json")).lines())
        );
    }
    assert_eq!(server.get("/v1/moves?position=2,1").1, json!([[1, 2], [2, 1]]));
    assert_eq!(server.get("/v1/moves?position=tokens:2,take=3,passes=1/0").1, json!([1, "pass"]));
    for (route, status) in [
        ("moves?position=1000x1000", 413),
        ("bites?board=1000x1000", 413),
        ("openings?known=true&board=4x5", 400),
        ("query?position=4x5&outcome_only=true&any=true", 400),
        ("query?position=500x601@400:400&best_move=true", 404),
    ] {
        assert_eq!(server.get(&format!("/v1/{route}")).0, status, "{route}");
    }
    let guess = |position: &str| {
        let reply = server.get(&format!("/v1/query?position={position}&best_move=true&guess=true")).1;
        assert!(reply["best_move"].is_array(), "{reply}");
        json!([reply["outcome"], reply["guess"]])
    };
    assert_eq!(guess("500x601@400:400"), json!([null, true]));
    assert_eq!(guess("300x300@200:250@250:200"), json!(["win", false]));
    assert_eq!(guess("5,3,2"), json!(["loss", false]));
}

#[test]
fn only_the_named_origins_may_call_from_a_page() {
    let sandbox = Sandbox::new();
    let allowed = |server: &Server, request: &str, origin: &str| {
        let headers = format!("Origin: {origin}\r\nAccess-Control-Request-Method: POST\r\n");
        let reply = std::io::read_to_string(server.begin(&format!("{request} HTTP/1.0\r\n{headers}\r\n"))).unwrap();
        let is_preflight_sound = !request.starts_with("OPTIONS") || reply.contains("allow-headers: content-type");
        reply.contains(&format!("access-control-allow-origin: {origin}\r")) && is_preflight_sound
    };
    let closed = Server::start(&sandbox);
    let open = Server::of(
        sandbox.command("serve --port 0 --allow-origin HTTPS://App.example:443/ --allow-origin http://localhost:3000"),
    );
    for request in ["OPTIONS /v1/query", "GET /v1/query?position=2x3", "GET /v1/query?position=2,3"] {
        for origin in ["https://app.example", "http://localhost:3000"] {
            assert!(allowed(&open, request, origin) && !allowed(&closed, request, origin), "{request} {origin}");
        }
        assert!(!allowed(&open, request, "http://app.example") && !allowed(&open, request, "null"));
    }
    for bad in ["app.example", "https://app.example/page", "https://*.example"] {
        sandbox.run(&format!("serve --allow-origin {bad}")).fails(2, "https://example.org");
    }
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
        ("GET /v1/query?position=3x3&deep=true", "", 400),
        ("GET /v1/query?position=3x3&position=4x4", "", 400),
        ("GET /v1/openings?board=3x3&min-moves=2", "", 400),
        ("GET /v1/info?grundy", "", 400),
        ("POST /v1/query?position=3x3", "[]", 400),
        ("POST /v1/query", r#"{"positions":["3x3"],"deep":true}"#, 400),
        ("POST /v1/query", "3x3", 400),
        ("GET /v1/openings?board=30x31", "", 404),
        ("GET /nowhere", "", 404),
        ("DELETE /v1/info", "", 405),
        (&format!("GET /v1/query?position={}1", "1,".repeat(5000)), "", 413),
        ("POST /page/turn?position=3x3", "", 405),
        ("GET /page/hints?position=graph:secret", "", 400),
        ("GET /v1/openings?board=2x1000000000", "", 413),
        ("POST /v1/query", &many, 413),
        ("POST /v1/query", &" ".repeat((1 << 20) + 1), 413),
    ] {
        let reply = server.send(request, body);
        assert!(reply.0 == status && reply.1["error"].is_string(), "{request}: {reply:?}");
    }
    for (target, status) in [("5 3 2".to_owned(), "400"), ("1,".repeat(40_000), "414"), ("1,".repeat(400_000), "431")] {
        let reply = std::io::read_to_string(server.begin(&format!("GET /v1/query?position={target} HTTP/1.0\r\n\r\n")))
            .unwrap();
        assert_eq!(&reply[9..12], status);
    }
    for (bytes, status) in [(98_000, "200"), (100_000, "431")] {
        let stream = server.begin(&format!("GET /v1/info HTTP/1.0\r\nX-Padding: {}\r\n\r\n", "x".repeat(bytes)));
        assert_eq!(&std::io::read_to_string(stream).unwrap()[9..12], status);
    }
    let cut_short = server.begin("POST /v1/query HTTP/1.1\r\nContent-Length: 9\r\n\r\n[");
    cut_short.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(&std::io::read_to_string(cut_short).unwrap()[9..12], "400");
    let (status, refusal) = server.get("/v1/query?position=30x31");
    assert_eq!((status, &refusal["solve"]), (404, &json!("chomp solve 30x31")));
}

#[test]
fn boards_finished_by_a_solve_appear_without_a_restart() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let target = "/v1/query?position=9,7,7,2";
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

#[test]
fn a_table_that_changes_under_the_server_gives_the_right_answer_or_a_logged_error_until_it_is_whole() {
    let sandbox = Sandbox::new();
    let target = "/v1/query?position=9,8,7,5,3&grundy=true";
    sandbox.run("solve 7x9 --grundy").ok();
    let warm = Server::start(&sandbox);
    let path = sandbox.path("db/grundy-w05.0-9.0.blocks");
    let right = warm.get(target);
    let sound = std::fs::read(&path).unwrap();
    for content in [vec![0; sound.len()], Vec::new()] {
        let mut cold = Server::start(&sandbox);
        overwrite(&path, &content, content.is_empty());
        assert!(warm.get(target) == right && cold.get(target).0 == 500);
        assert!(cold.log.by_ref().lines().next().unwrap().unwrap().contains("grundy-w05.0-9.0.blocks"));
        overwrite(&path, &sound, true);
        assert_eq!(cold.get(target), right);
    }
}

#[test]
fn stalled_clients_are_dropped_and_use_up_neither_descriptors_nor_memory() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 7x9").ok();
    let server = Server::of(sandbox.limited("-n 200", "serve --port 0"));
    let mut half_sent = [
        server.begin("GET /v1/info HTTP/1.1\r\nHo"),
        server.begin("POST /v1/query HTTP/1.1\r\nContent-Length: 9\r\n\r\n["),
    ];
    let unread = [(); 4].map(|()| server.begin("GET /v1/query?position=2x500000&grundy=true HTTP/1.1\r\n\r\n"));
    let mut early = server.begin("");
    let idle = Vec::from_iter((0..210).map(|_| server.begin("")));
    early.write_all(b"GET /v1/query?position=9,8,7,5,3 HTTP/1.0\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(early).unwrap().contains(r#""source":"table""#));
    let is_served = |stream: &&TcpStream| {
        let mut status = [0; 12];
        stream.peek(&mut status).is_ok() && status.ends_with(b"200")
    };
    assert!((1..4).contains(&unread.iter().filter(is_served).count()));
    let replies = half_sent.each_mut().map(|stream| std::io::read_to_string(stream).unwrap_or_default());
    assert!(replies[0].is_empty() && replies[1].starts_with("HTTP/1.1 408"), "{replies:?}");
    drop(idle);
    assert_eq!(server.get("/v1/query?position=9,8,7,5").1["source"], "table");
}

#[test]
fn only_local_and_allowed_names_reach_a_server_on_loopback() {
    let server =
        Server::of(Sandbox::new().command("serve --port 0 --allow-host chomp.example --allow-host proxy.test."));
    for (host, status) in [
        ("localhost:80", "200"),
        ("[::1]", "200"),
        ("Chomp.example", "200"),
        ("proxy.test", "200"),
        ("proxy.test.:80", "200"),
        ("other.example", "403"),
        ("localhost.example", "403"),
    ] {
        let stream = server.begin(&format!("GET /openapi.json HTTP/1.0\r\nHost: {host}\r\n\r\n"));
        assert_eq!(&std::io::read_to_string(stream).unwrap()[9..12], status, "{host}");
    }
}

#[test]
fn a_client_may_close_its_own_side_or_send_its_body_slowly() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let stream = server.begin("GET /v1/query?position=14,13,9,9,4,4,2 HTTP/1.1\r\n\r\n");
    stream.shutdown(std::net::Shutdown::Write).unwrap();
    assert!(std::io::read_to_string(stream).unwrap().contains("outcome"));
    let mut slow = server.begin("POST /v1/query HTTP/1.0\r\nContent-Length: 5\r\n\r\n[");
    for piece in ["\"", "1", "\"]"] {
        std::thread::sleep(std::time::Duration::from_secs(4));
        slow.write_all(piece.as_bytes()).unwrap();
    }
    assert!(std::io::read_to_string(slow).unwrap().contains("loss"));
}

#[test]
fn a_second_server_cannot_take_the_port() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let (_, port) = server.address.split_once(':').unwrap();
    sandbox.run(&format!("serve --port {port}")).fails(1, "choose another --port");
}
