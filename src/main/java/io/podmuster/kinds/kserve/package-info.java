/** KServe's LLMInferenceService. */
package io.podmuster.kinds.kserve;
