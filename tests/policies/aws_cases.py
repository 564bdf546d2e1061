"""Model-labelled cases for the real aws provider. What AWS is said to return follows public reports."""

import json

from tests.policies.stacks import OMITTED, Case

PROVIDER = """provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
}
"""


def arn(service, resource, account="111122223333", region="eu-west-1"):
    return f"arn:aws:{service}:{region}:{account}:{resource}"


def stored(type):
    return {"id": "shop", "arn": arn("shop", "object/shop"), "region": "eu-west-1"}


def containers(**members):
    return json.dumps([{"name": "app", "image": "shop:1", "memory": 64, **members}], separators=(",", ":"))


KEY_ID = "4b1d0c2e-7a3f-4e58-9c6d-2f8e1a5b7c90"
KEY = arn("kms", f"key/{KEY_ID}")
FUNCTION = arn("lambda", "function:resize")
BUS = arn("events", "event-bus/orders")
SSH = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
PEM = "-----BEGIN PUBLIC KEY-----\nQUJD\n-----END PUBLIC KEY-----\n"
ROUTER = {"firelensConfiguration": {"type": "fluentbit"}}
ZONES = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
REBOOT = {"user_data_replace_on_change": True}

ARGUMENTS = {
    "aws_acm_certificate": {"domain_name": "shop.example", "validation_method": "DNS"},
    "aws_cloudfront_public_key": {"name": "shop"},
    "aws_cloudwatch_event_rule": {"name": "shop", "event_pattern": '{"source":["shop"]}'},
    "aws_cloudwatch_log_subscription_filter": {"name": "shop", "filter_pattern": "", "destination_arn": FUNCTION},
    "aws_db_instance": {"identifier": "shop", "engine": "postgres", "instance_class": "db.t4g.micro"},
    "aws_db_parameter_group": {"name": "shop", "family": "postgres16"},
    "aws_dms_replication_subnet_group": {"replication_subnet_group_description": "shop", "subnet_ids": ["a", "b"]},
    "aws_docdb_cluster": {"cluster_identifier": "shop"},
    "aws_ebs_volume": {"availability_zone": "eu-west-1a", "size": 8, "encrypted": True},
    "aws_ecs_service": {"name": "shop", "task_definition": "shop:1"},
    "aws_ecs_task_definition": {"family": "shop", "container_definitions": containers()},
    "aws_efs_file_system": {"encrypted": True},
    "aws_eks_node_group": {
        "cluster_name": "shop",
        "node_role_arn": arn("iam", "role/node", region=""),
        "subnet_ids": ["subnet-a"],
        "scaling_config": [{"desired_size": 1, "max_size": 1, "min_size": 1}],
    },
    "aws_elasticache_replication_group": {"replication_group_id": "shop", "description": "shop", "engine": "redis"},
    "aws_emr_security_configuration": {"name": "shop"},
    "aws_iam_policy": {"name": "shop", "policy": '{"Statement":[],"Version":"2012-10-17"}'},
    "aws_iam_role_policy_attachment": {"policy_arn": "arn:aws:iam::aws:policy/ReadOnlyAccess"},
    "aws_instance": {"ami": "ami-0123abcd", "instance_type": "t3.micro", "subnet_id": "subnet-0a"},
    "aws_key_pair": {"key_name": "shop"},
    "aws_lambda_permission": {
        "statement_id": "shop",
        "action": "lambda:InvokeFunction",
        "principal": "events.amazonaws.com",
        "function_name": "resize",
        "source_arn": BUS,
    },
    "aws_rds_cluster": {"cluster_identifier": "shop", "engine": "aurora-postgresql"},
    "aws_route53_record": {"zone_id": "Z1", "type": "A", "ttl": 60, "records": ["192.0.2.1"]},
    "aws_route53_resolver_rule": {"rule_type": "SYSTEM"},
    "aws_s3_object": {"bucket": "shop", "key": "index.html", "content": "hello"},
    "aws_sagemaker_user_profile": {"domain_id": "d-shop"},
    "aws_secretsmanager_secret_version": {"secret_id": "shop"},
    "aws_security_group_rule": {
        "type": "ingress",
        "security_group_id": "sg-0a",
        "protocol": "tcp",
        "from_port": 443,
        "to_port": 443,
    },
    "aws_ses_domain_identity": {},
    "aws_sns_topic_subscription": {"topic_arn": arn("sns", "shop"), "protocol": "https"},
    "aws_subnet": {"vpc_id": "vpc-0a", "cidr_block": "10.0.0.0/24"},
    "aws_vpclattice_service_network_vpc_association": {"vpc_identifier": "vpc-0a"},
}

CASES = [
    # Identifier forms.
    Case("aws_cloudwatch_event_rule", "event_bus_name", "orders", BUS, "spurious", "aws-arn"),
    Case("aws_cloudwatch_event_rule", "event_bus_name", "orders", BUS.replace("1111", "9999"), "genuine"),
    Case("aws_ecs_service", "cluster", arn("ecs", "cluster/shop"), "shop", "spurious", "aws-arn"),
    Case("aws_ecs_service", "cluster", arn("ecs", "cluster/shop"), "shop2", "genuine"),
    Case("aws_lambda_permission", "function_name", "resize", FUNCTION, "spurious", "aws-arn"),
    Case("aws_lambda_permission", "principal", arn("iam", "root", region=""), "111122223333", "spurious", "aws-arn"),
    Case("aws_lambda_permission", "principal", arn("iam", "root", region=""), "444455556666", "genuine"),
    Case("aws_instance", "root_block_device.0.kms_key_id", KEY, KEY_ID, "spurious", "aws-arn"),
    Case("aws_s3_object", "bucket", "shop", "arn:aws:s3:::shop", "spurious", "aws-arn"),
    Case(
        "aws_cloudwatch_log_subscription_filter",
        "log_group_name",
        "/shop/app",
        arn("logs", "log-group:/shop/app:*"),
        "unproven",
        "aws-arn",
    ),
    Case(
        "aws_lambda_permission",
        "function_name",
        "resize",
        f"{FUNCTION}:live",
        "spurious",
        "lambda-qualifier",
        state={"qualifier": "live"},
    ),
    Case(
        "aws_lambda_permission", "function_name", FUNCTION, f"{FUNCTION}:canary", "genuine", state={"qualifier": "live"}
    ),
    Case("aws_ebs_volume", "kms_key_id", KEY, arn("kms", "alias/aws/ebs"), "unproven", "kms-alias"),
    Case("aws_efs_file_system", "kms_key_id", KEY, arn("kms", "alias/data"), "unproven", "kms-alias"),
    Case("aws_efs_file_system", "kms_key_id", KEY, KEY.replace("4b1d", "0000"), "genuine"),
    Case("aws_instance", "ami", "ami-0123abcd", "resolve:ssm:/images/base", "unproven", "resolved-reference"),
    Case("aws_instance", "ami", "ami-0123abcd", "ami-0456abcd", "genuine"),
    Case("aws_subnet", "availability_zone", "eu-west-1a", "euw1-az2", "unproven", "resolved-reference"),
    Case("aws_security_group_rule", "source_security_group_id", "sg-0b", "111122223333/sg-0b", "spurious", "synonym"),
    Case(
        "aws_security_group_rule",
        "self",
        False,
        True,
        "spurious",
        "other-argument",
        state={"source_security_group_id": "sg-0a"},
    ),
    Case(
        "aws_security_group_rule",
        "self",
        False,
        True,
        "genuine",
        "other-argument",
        state={"source_security_group_id": "sg-0b"},
    ),
    Case(
        "aws_secretsmanager_secret_version",
        "secret_id",
        arn("secretsmanager", "secret:shop-Ab3dEf"),
        "shop",
        "spurious",
        "aws-arn",
        config={"secret_string": "made-up"},
    ),
    # Spelling.
    Case("aws_route53_resolver_rule", "domain_name", "corp.example", "Corp.example", "spurious", "dns-name"),
    Case("aws_ses_domain_identity", "domain", "shop.example", "Shop.Example", "spurious", "dns-name"),
    Case(
        "aws_route53_record",
        "name",
        "www",
        "www.shop.example",
        "spurious",
        "dns-name",
        state={"fqdn": "www.shop.example"},
    ),
    Case("aws_route53_record", "name", "www", "api", "genuine", state={"fqdn": "www.shop.example"}),
    Case(
        "aws_acm_certificate",
        "subject_alternative_names",
        ["api.shop.example", "shop.example", "www.shop.example"],
        ["WWW.shop.example", "api.shop.example"],
        "spurious",
        "dns-name",
    ),
    Case("aws_rds_cluster", "db_subnet_group_name", "private", "Private", "spurious", "letter-case"),
    Case("aws_rds_cluster", "database_name", "shop", "Shop", "genuine"),
    Case("aws_db_instance", "db_name", "SHOP", "shop", "spurious", "letter-case", config={"engine": "oracle-ee"}),
    Case("aws_dms_replication_subnet_group", "replication_subnet_group_id", "shop", "shop2", "genuine"),
    Case("aws_elasticache_replication_group", "subnet_group_name", "private", "Private", "spurious", "letter-case"),
    Case("aws_sagemaker_user_profile", "user_profile_name", "analyst", "Analyst", "spurious", "letter-case"),
    Case("aws_iam_role_policy_attachment", "role", "deploy", "Deploy", "spurious", "letter-case"),
    Case("aws_s3_object", "key", "index.html", "Index.html", "genuine"),
    Case(
        "aws_security_group_rule", "ipv6_cidr_blocks", ["2001:db8::/64"], ["2001:0DB8::/64"], "spurious", "ip-address"
    ),
    Case("aws_security_group_rule", "ipv6_cidr_blocks", ["2001:db8::/64"], ["2001:db8::/56"], "genuine"),
    Case(
        "aws_security_group_rule",
        "ipv6_cidr_blocks",
        ["2001:db8:a::/64", "2001:db8:b::/64"],
        ["2001:db8:B::/64", "2001:db8:a::/64"],
        "spurious",
        "list-order",
    ),
    Case(
        "aws_security_group_rule",
        "prefix_list_ids",
        ["pl-0a", "pl-0b", "pl-0c"],
        ["pl-0c", "pl-0a", "pl-0b"],
        "spurious",
        "list-order",
    ),
    Case(
        "aws_eks_node_group",
        "instance_types",
        ["m5.large", "m6i.large"],
        ["m6i.large", "m5.large"],
        "unproven",
        "order",
    ),
    Case("aws_ecs_task_definition", "cpu", "1024", "1 vCPU", "spurious", "quantity"),
    Case("aws_ecs_task_definition", "memory", "2048", "4GB", "genuine"),
    Case("aws_key_pair", "public_key", f"{SSH} ops", f"{SSH} ci", "spurious", "ssh-key"),
    Case("aws_cloudfront_public_key", "encoded_key", PEM, PEM.strip(), "spurious", "pem-layout"),
    Case(
        "aws_sns_topic_subscription", "endpoint", "https://a.example/x", "https://A.example/x", "spurious", "url-form"
    ),
    Case("aws_sns_topic_subscription", "endpoint", "https://a.example/x", "https://a.example/X", "genuine"),
    Case("aws_instance", "user_data", "a\nb\n", "a\r\nb\r\n", "avoidable", "line-endings", config=REBOOT, cure="edit"),
    Case(
        "aws_instance",
        "user_data_base64",
        "YQpiCg==",
        "YQ0KYg0K",
        "avoidable",
        "line-endings",
        config=REBOOT,
        cure="edit",
    ),
    # JSON.
    Case(
        "aws_emr_security_configuration",
        "configuration",
        '{"a":1,"b":2}',
        '{"b": 2, "a": 1}',
        "spurious",
        "json-layout",
    ),
    Case("aws_emr_security_configuration", "configuration", '{"a":1,"b":2}', '{"b": 2, "a": 3}', "genuine"),
    Case(
        "aws_emr_security_configuration",
        "configuration",
        '{"A":{"EnableEbsEncryption":false,"Key":"k"}}',
        '{"A":{"Key":"k"}}',
        "spurious",
        "json-defaults",
    ),
    Case("aws_secretsmanager_secret_version", "secret_string", '{"pin":8531}', '{"pin": 8531}', "genuine"),
    Case(
        "aws_ecs_task_definition",
        "container_definitions",
        containers(**ROUTER, user="0", essential=True),
        containers(**ROUTER),
        "spurious",
        "json-defaults",
    ),
    Case(
        "aws_ecs_task_definition",
        "container_definitions",
        containers(mountPoints=[{"containerPath": "/a", "readOnly": False, "sourceVolume": "a"}], dockerLabels={}),
        containers(mountPoints=[{"containerPath": "/a", "sourceVolume": "a"}]),
        "spurious",
        "json-defaults",
    ),
    Case("aws_ecs_task_definition", "container_definitions", containers(user="0"), containers(), "genuine"),
    # Values that the cloud or the provider supplies.
    Case("aws_docdb_cluster", "availability_zones", ZONES, ZONES[:1], "avoidable", "server-added", cure="edit"),
    Case("aws_docdb_cluster", "availability_zones", ZONES, ["eu-west-1a", "eu-west-1d"], "genuine"),
    Case("aws_iam_policy", "description", "for the shop", OMITTED, "avoidable", "omitted-argument", cure="edit"),
    Case("aws_iam_policy", "path", "/service-role/", OMITTED, "avoidable", "omitted-argument", cure="edit"),
    Case("aws_db_parameter_group", "description", "tuned", OMITTED, "avoidable", "omitted-argument", cure="edit"),
    Case("aws_db_parameter_group", "description", "tuned", "retuned", "genuine"),
    Case("aws_key_pair", "public_key", None, SSH, "avoidable", "import-gap"),
    Case("aws_db_instance", "snapshot_identifier", None, "nightly", "unproven", "import-gap"),
    Case(
        "aws_db_instance",
        "username",
        "admin",
        "app",
        "avoidable",
        "restored-from",
        config={"snapshot_identifier": "nightly"},
        cure="edit",
    ),
    Case("aws_db_instance", "username", "admin", "app", "genuine"),
    Case(
        "aws_db_instance",
        "storage_encrypted",
        True,
        OMITTED,
        "avoidable",
        "restored-from",
        config={"replicate_source_db": "orders"},
        cure="edit",
    ),
    Case(
        "aws_instance",
        "associate_public_ip_address",
        False,
        True,
        "avoidable",
        "runtime-state",
        state={"instance_state": "stopped"},
    ),
    Case("aws_instance", "associate_public_ip_address", False, True, "genuine", state={"instance_state": "running"}),
    Case(
        "aws_instance",
        "security_groups",
        ["web"],
        ["sg-0a"],
        "spurious",
        "security-group-ids",
        state={"vpc_security_group_ids": ["sg-0a"]},
    ),
    Case(
        "aws_instance",
        "security_groups",
        [],
        ["sg-0b"],
        "genuine",
        "security-group-ids",
        state={"vpc_security_group_ids": ["sg-0a"]},
    ),
    Case(
        "aws_elasticache_replication_group",
        "engine_version",
        "7.1",
        "7.0",
        "unproven",
        "version-ahead",
        state={"engine_version_actual": "7.1.0"},
    ),
]
