//! An HTTP service that decides who may do what: `cargo run --example service [ADDRESS]`.
//!
//! | Request | Response |
//! |---|---|
//! | `GET /allow/ACTION/RESOURCE` | 200 or 403 |
//! | `GET /why/ACTION/RESOURCE` | The same, with the proof |
//! | `PUT /policy` | 200 if the body is now the policy, or 422 with its errors |
//!
//! The header `User` says who is asking. A real service would check a token instead.
//!
//! ```text
//! curl -H 'User: bob' localhost:8080/why/read/handbook
//! curl -H 'User: ann' -T examples/service/policy.pl localhost:8080/policy
//! ```

#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::net::SocketAddr;
use std::sync::RwLock;
use std::time::Duration;

use hornlet::{Engine, Error, Snapshot};
use oxhttp::model::{Body, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};

const POLICY: &str = include_str!("policy.pl");
const MAX_POLICY_BYTES: usize = 1 << 20;

// These stand for the rows of a database.
const ROLES: [(&str, &str); 3] = [("ann", "admin"), ("bob", "editor"), ("cy", "reader")];
const OWNERS: [(&str, &str); 2] = [("handbook", "bob"), ("diary", "cy")];

type Reply = (StatusCode, String);

struct Session {
    user: String,
}

/// A policy that is ready to serve, with the facts that it decides from.
fn prepare(text: &str) -> Result<Snapshot, Error> {
    let mut engine = Engine::builder()
        .sandbox()
        .memory_limit(64 << 20)
        .time_limit(Duration::from_secs(10))
        .build()?;
    engine.assert_all("role", ROLES)?;
    engine.assert_all("owner", OWNERS)?;
    engine.define_with("caller", |session: &Session, [_]| {
        Ok(Some([session.user.as_str().into()]))
    })?;
    // The first seal keeps the policy from changing the facts, and the second covers its own rules.
    engine.seal();
    engine.consult_str("policy", text)?;
    engine.seal();
    if !engine.query("current_predicate(allow/2)").holds()? {
        return Err(Error::Usage("the policy does not define `allow/2`".into()));
    }
    Ok(engine.snapshot())
}

struct Service {
    /// It is locked only to be cloned or replaced. A request keeps the policy that it began with.
    policy: RwLock<Snapshot>,
}

impl Service {
    fn reply(&self, request: &mut Request<Body>) -> Result<Reply, Error> {
        let user = request.headers().get("user");
        let Some(user) = user.and_then(|user| str::from_utf8(user.as_bytes()).ok()) else {
            return Ok((
                StatusCode::UNAUTHORIZED,
                "the header `User` is missing".into(),
            ));
        };
        let session = Session { user: user.into() };
        let path = request.uri().path().to_owned();
        match (
            request.method().as_str(),
            &*Vec::from_iter(path.split('/').skip(1)),
        ) {
            ("GET", &["allow", action, resource]) => self.decide(session, action, resource, false),
            ("GET", &["why", action, resource]) => self.decide(session, action, resource, true),
            ("PUT", ["policy"]) => match self.decide(session, "replace", "policy", false)? {
                (StatusCode::OK, _) => self.replace(request.body_mut()),
                refusal => Ok(refusal),
            },
            _ => Ok((StatusCode::NOT_FOUND, "no such request".into())),
        }
    }

    fn decide(
        &self,
        session: Session,
        action: &str,
        resource: &str,
        explains: bool,
    ) -> Result<Reply, Error> {
        let policy = self.policy.read().expect("no holder can panic").clone();
        let mut engine = policy.engine();
        let query = engine.call("allow", (action, resource));
        let query = query.context(session).inference_limit(100_000);
        let reason = match explains {
            true => query.explain()?.map(|proof| proof.to_string()),
            false => query.holds()?.then(|| "allowed".into()),
        };
        Ok(match reason {
            Some(reason) => (StatusCode::OK, reason),
            None => (StatusCode::FORBIDDEN, "denied".into()),
        })
    }

    fn replace(&self, body: &mut Body) -> Result<Reply, Error> {
        let mut bytes = Vec::new();
        body.take(MAX_POLICY_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() > MAX_POLICY_BYTES {
            return Ok((
                StatusCode::PAYLOAD_TOO_LARGE,
                "a policy may have at most 1 MiB".into(),
            ));
        }
        let Ok(text) = str::from_utf8(&bytes) else {
            return Ok((StatusCode::BAD_REQUEST, "a policy must be in UTF-8".into()));
        };
        Ok(match prepare(text) {
            Ok(policy) => {
                *self.policy.write().expect("no holder can panic") = policy;
                (StatusCode::OK, "replaced".into())
            }
            Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()),
        })
    }
}

/// Starts to listen, with a thread for each connection.
fn serve(policy: Snapshot, address: SocketAddr) -> io::Result<ListeningServer> {
    let service = Service {
        policy: RwLock::new(policy),
    };
    let server = Server::new(move |request| {
        // A policy that throws or reaches a limit has given no decision, least of all a yes.
        let failed = |error: Error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string());
        let (status, text) = service.reply(request).unwrap_or_else(failed);
        let response = Response::builder().status(status);
        let response = response.header("content-type", "text/plain; charset=utf-8");
        response
            .body(Body::from(text + "\n"))
            .expect("the header is valid")
    });
    let server = server.with_global_timeout(Duration::from_secs(60));
    server
        .with_max_concurrent_connections(64)
        .bind(address)
        .spawn()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args().nth(1);
    let address = address.as_deref().unwrap_or("127.0.0.1:8080").parse()?;
    let server = serve(prepare(POLICY)?, address)?;
    println!("listening on http://{address}");
    Ok(server.join()?)
}
