# docker build -t tfguard .                                  with OpenTofu
# docker build -t tfguard --build-arg BINARY=terraform .     with Terraform
ARG BINARY=tofu
ARG TOFU_VERSION=1.11.5
ARG TERRAFORM_VERSION=1.15.5
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ghcr.io/opentofu/opentofu:${TOFU_VERSION}-minimal AS tofu-release
FROM hashicorp/terraform:${TERRAFORM_VERSION} AS terraform-release

FROM scratch AS tofu
COPY --from=tofu-release /usr/local/bin/tofu /binary/

FROM scratch AS terraform
COPY --from=terraform-release /bin/terraform /binary/

FROM ${BINARY} AS binary

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY tfguard tfguard
COPY policies policies
RUN python -m venv /opt/tfguard \
    && /opt/tfguard/bin/pip install --no-cache-dir .

FROM ${PYTHON_IMAGE}
# `init` fetches modules with git, and tfguard reads the history with it.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 tfguard \
    && install -d -o tfguard -g tfguard /workspace
COPY --from=binary /binary/ /usr/local/bin/
COPY --from=build /opt/tfguard /opt/tfguard
ENV PATH=/opt/tfguard/bin:$PATH
USER 1000:1000
WORKDIR /workspace
ENTRYPOINT ["tfguard"]
CMD ["--help"]
