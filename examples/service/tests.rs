//! Drives the service over a local socket.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;

use super::{POLICY, prepare, serve};

/// The address of a service of the test's own.
#[derive(Clone, Copy)]
struct Client(SocketAddr);

impl Client {
    /// The server cannot say which port it was given, so this finds a free one for it first.
    fn of_new_service() -> Self {
        let policy = prepare(POLICY).unwrap();
        loop {
            let address = TcpListener::bind("127.0.0.1:0")
                .unwrap()
                .local_addr()
                .unwrap();
            match serve(policy.clone(), address) {
                Ok(_) => return Self(address),
                Err(error) => assert_eq!(error.kind(), ErrorKind::AddrInUse),
            }
        }
    }

    /// The response's status and body, with a space between.
    fn send(self, user: &str, request: &str, body: &str) -> String {
        let mut socket = TcpStream::connect(self.0).unwrap();
        let headers = format!("Host: {}\r\nUser: {user}\r\nConnection: close", self.0);
        let length = body.len();
        let request =
            format!("{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}");
        socket.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        format!("{} {}", head.split(' ').nth(1).unwrap(), body.trim_end())
    }

    fn get(self, user: &str, path: &str) -> String {
        self.send(user, &format!("GET {path}"), "")
    }

    fn put(self, user: &str, policy: &str) -> String {
        self.send(user, "PUT /policy", policy)
    }
}

const BOB_MAY_READ: &str = "\
200 allow(read,handbook)  % policy:17
  caller(bob)
  role(bob,editor)
  includes(editor,reader)
  grants(reader,read,handbook)  % policy:13";

#[test]
fn it_decides_from_the_hierarchy_and_says_why() {
    let client = Client::of_new_service();
    for (user, path, response) in [
        ("ann", "/allow/comment/diary", "200 allowed"),
        ("cy", "/allow/comment/diary", "403 denied"),
        ("cy", "/allow/write/diary", "200 allowed"),
        ("bob", "/allow/write/diary", "403 denied"),
        ("_", "/allow/read/diary", "403 denied"),
        ("cy", "/allow/_/diary", "403 denied"),
        ("bob", "/why/read/handbook", BOB_MAY_READ),
        ("eve", "/why/read/handbook", "403 denied"),
        ("ann", "/allow/read", "404 no such request"),
    ] {
        assert_eq!(client.get(user, path), response, "{user} {path}");
    }
}

#[test]
fn the_old_policy_stays_unless_the_new_one_is_sound() {
    let client = Client::of_new_service();
    assert_eq!(client.put("bob", "allow(_, _)."), "403 denied");
    for (policy, complaint) in [
        ("allow(_, _).\nallow(_, _) :- .", "policy:2"),
        ("allow(_, _). role(eve, admin).", "role/2"),
        ("allow(_, _). :- halt.", "halt/0"),
        ("alow(_, _).", "allow/2"),
    ] {
        let response = client.put("ann", policy);
        assert!(
            response.starts_with("422") && response.contains(complaint),
            "{response}"
        );
        assert_eq!(client.get("eve", "/allow/read/diary"), "403 denied");
        assert_eq!(client.get("bob", "/why/read/handbook"), BOB_MAY_READ);
    }
    assert_eq!(
        client.put("ann", "allow(_, _) :- repeat, fail."),
        "200 replaced"
    );
    assert_eq!(
        client.get("ann", "/allow/read/diary"),
        "500 the inference limit was reached"
    );
}

#[test]
fn each_request_in_flight_sees_the_whole_of_one_policy() {
    const OPEN: &str = "allow(Action, _) :- open(Action).\nopen(read).\nopen(replace).";
    const ANYONE_MAY_READ: &str = "200 allow(read,handbook)  % policy:1\n  open(read)  % policy:2";
    let client = Client::of_new_service();
    thread::scope(|scope| {
        let swapper = scope.spawn(|| {
            for (policy, proof) in [(OPEN, ANYONE_MAY_READ), (POLICY, BOB_MAY_READ)].repeat(5) {
                assert_eq!(client.put("ann", policy), "200 replaced");
                assert_eq!(client.get("bob", "/why/read/handbook"), proof);
            }
        });
        while !swapper.is_finished() {
            let response = client.get("bob", "/why/read/handbook");
            assert!(
                [BOB_MAY_READ, ANYONE_MAY_READ].contains(&&*response),
                "{response}"
            );
        }
    });
}
