MVN := mvn -B
# The launcher builds only when a source has changed.
BUILD := bin/podmuster --version >/dev/null
# What the image holds, from the JDK 25 in JDK_HOME.
IMAGE_HOME := target/image-home
MAKE_IMAGE_HOME = rm -rf $(IMAGE_HOME) && mkdir $(IMAGE_HOME) \
  && tar -xzf "$$(PODMUSTER_NO_BUILD=1 scripts/dist)" -C $(IMAGE_HOME) --strip-components=1 \
  && JAVA_HOME='$(JDK_HOME)' scripts/prepare-runtime $(IMAGE_HOME)
# Runs a main class of src/tools or of the tests.
RUN := java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "target/test-classes:target/classes:$$(cat target/test-classpath)"

.PHONY: help test lint format manifests docs demo kind-test dist image image-test image-e2e fuzz soak bench interop test-programs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# Maven would keep the classes of a plain build, and so skip Error Prone and NullAway.
# They and Checkstyle run long enough to gain from the optimising compiler.
test: lint ## Run every check: format, static analysis, unit tests, and end-to-end tests on a real control plane
	@rm -rf target/classes
	MAVEN_OPTS="-XX:TieredStopAtLevel=4 -Xms1g $$MAVEN_OPTS" $(MVN) -Pstrict,parallel spotless:check checkstyle:check verify

lint: ## Lint the scripts, the workflow and the chart
	scripts/lint

format: ## Format the Java sources
	$(MVN) -q spotless:apply

manifests: test-programs ## Rewrite the chart's list of kinds, and the plain manifests from the chart
	@$(RUN) io.podmuster.ChartKinds
	scripts/render-manifests

docs: ## Rewrite docs/rules.md from the rule catalogue
	@$(BUILD)
	bin/podmuster rules -o markdown >docs/rules.md

demo: test-programs ## Show the main job on a local control plane; KEEP=1 leaves it running
	@$(RUN) io.podmuster.demo.Demo $(if $(KEEP),--keep)

kind-test: ## Test the image and run the end-to-end tests on a throw-away kind cluster
	kubernetes/kind/test

dist: ## Build the release archive and its SBOM in target/dist
	@scripts/dist

image: ## Build the image with Docker, Podman or Buildah; IMAGE=, BASE=, JDK=, BUILDER=
	@scripts/image

image-test: test-programs ## Build the image without Docker, and run it as the chart says on a real control plane; JDK_HOME=
	@scripts/image-test "target/test-classes:target/classes:$$(cat target/test-classpath)"

image-e2e: test-programs ## Run the end-to-end tests on the image's runtime; JDK_HOME=
	@$(MAKE_IMAGE_HOME)
	$(MVN) failsafe:integration-test failsafe:verify -Dpodmuster.launcher=$(IMAGE_HOME)/bin/podmuster -De2e.shareClasses=false

fuzz: test-programs ## Fuzz both webhooks and the manifest reader with Jazzer; TIME=60 seconds
	@scripts/fuzz "target/test-classes:target/classes:$$(cat target/test-classpath)" $(TIME)

soak: test-programs ## Run two replicas through every fault under steady traffic, for about eight minutes; ONLY=
	@$(RUN) io.podmuster.soak.Soak $(if $(ONLY),'$(value ONLY)')

interop: test-programs ## Play scenarios beside the real schedulers and operators in PEERS=DIR; ONLY=, LANES=, KEEP=1, RECORD=1
	@$(RUN) io.podmuster.interop.Interop $(if $(PEERS),--peers '$(PEERS)') $(if $(ONLY),--only '$(value ONLY)') \
	  $(if $(LANES),--lanes $(LANES)) $(if $(KEEP),--keep) $(if $(RECORD),--record)

# Not $(RUN): TLS in the load generator needs the optimising compiler. GOGC is Go's default, which the tests raise.
bench: test-programs ## Measure speed and memory against the targets; JDK_HOME=, ROWS=, PODS=, LWS=
	@$(if $(JDK_HOME),$(MAKE_IMAGE_HOME),PODMUSTER_WRITE_ARCHIVE=1 $(BUILD))
	@$(MVN) -q -f src/tools/floor/pom.xml compiler:compile quarkus:build \
	  -Dquarkus.version="$$(sed -n 's,.*<quarkus.version>\(.*\)<.*,\1,p' pom.xml)"
	@GOGC=100 java -XX:+UseSerialGC -cp "target/test-classes:target/classes:$$(cat target/test-classpath)" \
	  $(if $(JDK_HOME),-Dpodmuster.launcher=$(IMAGE_HOME)/bin/podmuster) io.podmuster.bench.Bench $(if $(LWS),--lws '$(LWS)') \
	  $(if $(ROWS),--rows $(ROWS)) $(if $(PODS),--pods $(PODS)) \
	  $(if $(PEER_URL),--peer-url $(PEER_URL)) $(if $(PEER_PID),--peer-pid $(PEER_PID))

test-programs:
	@$(BUILD)
	@$(MVN) -q test-compile org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath -Dmdep.outputFile=target/test-classpath
