/** The Spark operator's SparkApplication. */
package io.podmuster.kinds.spark;
