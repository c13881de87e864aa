# Written by `make manifests` from the registry of kinds and schedulers. Do not edit.
validated:
  - {apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1], resources: [leaderworkersets, leaderworkersets/scale]}
  - {apiGroups: [disaggregatedset.x-k8s.io], apiVersions: [v1], resources: [disaggregatedsets]}
  - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets]}
  - {apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1], resources: [trainjobs]}
  - {apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1], resources: [trainingruntimes]}
  - {apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1], resources: [clustertrainingruntimes]}
  - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayclusters]}
  - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayjobs]}
  - {apiGroups: [ray.io], apiVersions: [v1], resources: [raycronjobs]}
  - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayservices]}
  - {apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [pytorchjobs, pytorchjobs/scale]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [tfjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [xgboostjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [jaxjobs, jaxjobs/scale]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [paddlejobs, paddlejobs/scale]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [mpijobs]}
  - {apiGroups: [flux-framework.org], apiVersions: [v1alpha2], resources: [miniclusters, miniclusters/scale]}
  - {apiGroups: [ensemble.flux-framework.org], apiVersions: [v1alpha1], resources: [ensembles]}
  - {apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs]}
  - {apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2], resources: [sparkapplications]}
  - {apiGroups: [grove.io], apiVersions: [v1alpha1], resources: [podcliquesets]}
  - {apiGroups: [workloads.x-k8s.io], apiVersions: [v1alpha2, v1alpha1], resources: [rolebasedgroups]}
  - {apiGroups: [serving.kserve.io], apiVersions: [v1alpha2, v1alpha1], resources: [llminferenceservices]}
  - {apiGroups: [workload.codeflare.dev], apiVersions: [v1beta2], resources: [appwrappers]}
  - {apiGroups: [scheduling.k8s.io], apiVersions: [v1beta1, v1alpha2, v1alpha3], resources: [podgroups]}
  - {apiGroups: [scheduling.k8s.io], apiVersions: [v1beta1, v1alpha2, v1alpha3], resources: [workloads]}
  - {apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [podgroups]}
  - {apiGroups: [scheduling.x-k8s.io], apiVersions: [v1alpha1], resources: [podgroups]}
  - {apiGroups: [scheduling.run.ai], apiVersions: [v2alpha2], resources: [podgroups]}
defaulted:
  - {apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1], resources: [trainjobs]}
  - {apiGroups: [flux-framework.org], apiVersions: [v1alpha2], resources: [miniclusters]}
  - {apiGroups: [ensemble.flux-framework.org], apiVersions: [v1alpha1], resources: [ensembles]}
gangedByDefault:
  - {apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1], resources: [leaderworkersets]}
  - {apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets]}
  - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayclusters]}
  - {apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [pytorchjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [tfjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [xgboostjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [jaxjobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [paddlejobs]}
  - {apiGroups: [kubeflow.org], apiVersions: [v1], resources: [mpijobs]}
read:
  - {apiGroups: [""], resources: [limitranges, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, resourcequotas, serviceaccounts]}
  - {apiGroups: ["admissionregistration.k8s.io"], resources: [mutatingadmissionpolicies, mutatingwebhookconfigurations]}
  - {apiGroups: ["apps"], resources: [daemonsets, deployments, replicasets, statefulsets]}
  - {apiGroups: ["auto.gke.io"], resources: [allowlistedworkloads]}
  - {apiGroups: ["batch"], resources: [cronjobs, jobs]}
  - {apiGroups: ["batch.volcano.sh"], resources: [jobs]}
  - {apiGroups: ["cloud.google.com"], resources: [computeclasses]}
  - {apiGroups: ["disaggregatedset.x-k8s.io"], resources: [disaggregatedsets]}
  - {apiGroups: ["ensemble.flux-framework.org"], resources: [ensembles]}
  - {apiGroups: ["flux-framework.org"], resources: [miniclusters]}
  - {apiGroups: ["grove.io"], resources: [podcliquesets]}
  - {apiGroups: ["jobset.x-k8s.io"], resources: [jobsets]}
  - {apiGroups: ["kai.scheduler"], resources: [topologies]}
  - {apiGroups: ["karpenter.sh"], resources: [nodepools]}
  - {apiGroups: ["kubeflow.org"], resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]}
  - {apiGroups: ["kueue.x-k8s.io"], resources: [admissionchecks, clusterqueues, cohorts, localqueues, resourceflavors, topologies, workloadpriorityclasses]}
  - {apiGroups: ["leaderworkerset.x-k8s.io"], resources: [leaderworkersets]}
  - {apiGroups: ["node.k8s.io"], resources: [runtimeclasses]}
  - {apiGroups: ["ray.io"], resources: [rayclusters, raycronjobs, rayjobs, rayservices]}
  - {apiGroups: ["resource.k8s.io"], resources: [deviceclasses, resourceclaims, resourceclaimtemplates, resourceslices]}
  - {apiGroups: ["resource.nvidia.com"], resources: [computedomains]}
  - {apiGroups: ["scheduling.k8s.io"], resources: [podgroups, priorityclasses, workloads]}
  - {apiGroups: ["scheduling.run.ai"], resources: [podgroups, queues]}
  - {apiGroups: ["scheduling.sigs.k8s.io"], resources: [podgroups]}
  - {apiGroups: ["scheduling.volcano.sh"], resources: [podgroups, queues]}
  - {apiGroups: ["scheduling.x-k8s.io"], resources: [podgroups]}
  - {apiGroups: ["serving.kserve.io"], resources: [llminferenceservices]}
  - {apiGroups: ["sparkoperator.k8s.io"], resources: [sparkapplications]}
  - {apiGroups: ["storage.k8s.io"], resources: [csidrivers, storageclasses]}
  - {apiGroups: ["topology.volcano.sh"], resources: [hypernodes]}
  - {apiGroups: ["trainer.kubeflow.org"], resources: [clustertrainingruntimes, trainingruntimes, trainjobs]}
  - {apiGroups: ["workload.codeflare.dev"], resources: [appwrappers]}
  - {apiGroups: ["workloads.x-k8s.io"], resources: [rolebasedgroups]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status]}
written:
  kubernetes: [{apiGroups: ["scheduling.k8s.io"], resources: [podgroups, workloads]}]
  volcano: [{apiGroups: ["scheduling.volcano.sh"], resources: [podgroups]}]
  coscheduling: [{apiGroups: ["scheduling.x-k8s.io"], resources: [podgroups]}]
  kai: [{apiGroups: ["scheduling.run.ai"], resources: [podgroups]}]
keyTests:
  - key.startsWith('podmuster.io/')
  - key.startsWith('kueue.x-k8s.io/')
  - key.startsWith('leaderworkerset.sigs.k8s.io/')
  - key.startsWith('scheduling.k8s.io/')
  - key.contains('volcano.sh/')
  - key.startsWith('scheduling.x-k8s.io/')
  - key.startsWith('pod-group')
  - key.startsWith('kai.scheduler/')
  - key.contains('scheduling.koordinator.sh/')
  - key.startsWith('yunikorn.apache.org/')
