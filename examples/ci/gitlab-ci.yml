# .gitlab-ci.yml. The image is one that you built from tfguard's Dockerfile and pushed to your project's registry.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:
  GIT_DEPTH: 0 # The whole history, so that a finding can name the commit behind it.

default:
  image:
    name: $CI_REGISTRY_IMAGE/tfguard
    entrypoint: [""]
  before_script:
    - tfguard -chdir=infra init -input=false

plan:
  stage: test
  variables:
    TFGUARD_MODE: strict
    TFGUARD_BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA # Empty outside a merge request.
    TFGUARD_REPORT: gitlab:$CI_PROJECT_DIR/code-quality.json
  script:
    - tfguard -chdir=infra plan -input=false
  # Keep plan files out of artifacts: they hold secrets, and guests can read artifacts by default.
  artifacts:
    when: always
    reports:
      codequality: code-quality.json

apply:
  stage: deploy
  resource_group: infra
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tfguard -chdir=infra apply -input=false -auto-approve
