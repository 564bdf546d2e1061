"""Credentials that nobody marked, and the ordinary text that looks like them."""

import base64
import gzip
import json

import pytest

from tests.gate.plans import change_of
from tfguard.plan.credentials import credentials_in, is_secret_name, looks_generated
from tfguard.plan.secrets import Secrets

CANARY = "Hunter2Hunter2"
FORMS = [
    "postgres://admin:{}@db/prod",
    "redis://:{}@cache:6379",
    "amqp://app:p@/{}@queue",
    "app:{}@tcp(db:3306)/shop",
    "https://{}0123456789@github.com/acme/shop",
    "Server=db;User Id=app;Password={};Encrypt=true",
    "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey={}==",
    "https://shop.blob.core.windows.net/a?sv=2022&sig={}",
    "jdbc:postgresql://db/shop?user=app&password={}",
    "export PGPASSWORD={}",
    "DB_PASS=a.{}",
    "run -e 'API_TOKEN={}'",
    'db_pass = "{}"',
    'client_secret_value = "two words {}"',
    'command = "start DB_PASSWORD={} now"',
    'text = "{{\\"password\\":\\"{}\\"}}"',
    "clientSecret: {}",
    'auth = "admin:{}"',
    "# the admin password is {}",
    "db:\n  password: {} and more",
    "java -Dspring.datasource.password={}",
    "agent --api-key {}",
    "ENV NPM_TOKEN {}",
    "<password>{}</password>",
    '{{ name = "DB_PASSWORD", value = "{}" }}',
    '{{\n  value = "{}"\n  name = "DB_PASSWORD"\n}}',
    "- name: DB_PASSWORD\n  value: {}",
    "curl -H 'Authorization: Bearer {}'",
    "curl -u admin:{} https://example.com",
    "mysql -u root -p{} shop",
    "docker login -u ci -p {}",
    "echo 'root:{}' | chpasswd",
    "CREATE USER app WITH PASSWORD '{}'",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    "https://hooks.slack.com/services/T0/B0/{}",
    "ghp_{}0123456789",
    "eyJhbGciOiJIUzI1NiJ9.{}.c2ln",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_credential_is_found_by_its_form_and_scrubbed(form):
    text = form.format(CANARY)
    assert Secrets().within(text)
    assert "unter2" not in Secrets().scrub(text)


@pytest.mark.parametrize(
    "value",
    [
        {"environment": [{"name": "DB_PASSWORD", "value": CANARY}]},
        {"passwords": {"app": CANARY}},
        json.dumps({"config": json.dumps({"apiKey": CANARY})}),
        ["server", "--token", CANARY],
    ],
)
def test_a_credential_is_found_by_its_place(value):
    assert list(credentials_in(value)) == [CANARY]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_base64_hides_nothing(pack):
    def packed(text):
        return base64.b64encode(pack(text.encode())).decode()

    assert Secrets().within(packed(f"export DB_PASSWORD={CANARY}"))
    assert Secrets([CANARY]).within(packed(f"a:{CANARY}"))
    assert not Secrets([CANARY]).within(packed("echo hello"))


@pytest.mark.parametrize(
    "text",
    [
        "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-AbCdEf",
        "https://example.com:8443/users/a@example.com",
        "abfss://data@shop.dfs.core.windows.net",
        "git::ssh://git@github.com/acme/shop",
        "password = var.password",
        "password = random_password.db.result",
        'password = file("password.txt")',
        'url = "postgres://admin:${var.password}@db"',
        "export DB_PASSWORD=$(cat /run/password)",
        "password = optional(string)",
        'secret = "projects/shop/secrets/db"',
        'secret_id = "db"',
        "manage_master_user_password = true",
        "password_length = 16",
        'http_tokens = "required"',
        'bypass = "AzureServices"',
        "Basic authentication is off",
        "the provider refused the token: it has expired",
        "docker run -u 1000:1000 app",
        "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQC7 ops@example.com",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Secrets().scrub(text) == text


def test_names():
    secret = ["db_pass", "PGPASSWORD", "clientSecret", "secret_key_base", "db_password_reports", "token2", "value_wo"]
    plain = ["secret_id", "key_name", "kms_key_id", "partition_key", "public_key", "password_policy", "compass"]
    assert [name for name in secret + plain if is_secret_name(name)] == secret


def test_generated_keys_are_told_from_names():
    generated = ["wJalrXUtnFEMI/K7MDENG/bPxRfiCYz8f3kQ1pLm", "0a1b2c3d4e5f60718293a4b5c6d7e8f9"]
    names = ["AmazonEC2ContainerRegistryReadOnly", "Standard_D2s_v3", "ami-0123456789abcdef0"]
    assert list(filter(looks_generated, generated + names)) == generated


@pytest.mark.parametrize(
    ("before", "path", "hidden"),
    [
        ({"url": f"postgres://admin:{CANARY}@db"}, ("url",), True),
        ({"db_pass": "x"}, ("db_pass",), True),
        ({"env": [{"name": "API_KEY", "value": "x"}]}, ("env", 0, "value"), True),
        ({"name": "a-known-secret-b"}, ("name",), True),
        ({"env": [{"name": "REGION", "value": "x"}]}, ("env", 0, "value"), False),
    ],
)
def test_one_test_says_whether_a_value_is_hidden(before, path, hidden):
    assert Secrets(["known-secret"]).hides(change_of(before=before, after={}), path) is hidden


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Server=db;Password=two words;Port=1", "Server=db;Password=(sensitive value);Port=1"),
        (
            "a: |\n  password: >-\n    one\n    two\n  port: 1\n",
            "a: |\n  password: >-\n    (sensitive value)\n  port: 1\n",
        ),
        ("token=" + "x" * 500 + " next", "token=(sensitive value) next"),
    ],
)
def test_a_credential_is_hidden_to_its_end(text, shown):
    assert Secrets().scrub(text) == shown
