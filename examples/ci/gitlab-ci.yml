# Gates merges on qconform. Include it from .gitlab-ci.yml, and set the CI/CD variable
# QCONFORM_IMAGE to a container image that has qconform and your driver.
# Expected failures go in ci/baselines/<device-slug>.csv: copy a run's baseline.csv there.
variables:
  SUITE: standard@2
  DEVICE: llvmpipe # part of its name, so that a runner which lost its GPU cannot pass

qconform-shard:
  image: $QCONFORM_IMAGE
  parallel: 4
  script:
    - >-
      qconform run --suite "$SUITE" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
      --expect-device "$DEVICE" --baseline ci/baselines --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

# It also fails where a shard is missing.
qconform-gate:
  image: $QCONFORM_IMAGE
  needs: [qconform-shard]
  when: always
  script:
    - qconform report shards/* --out report
  artifacts:
    when: always
    expose_as: qconform report
    paths: [report/]
    reports:
      junit: report/*/junit.xml
