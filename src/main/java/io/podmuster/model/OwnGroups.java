package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.settings.Settings;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The PodGroups that a kind's controller makes and names on its pods, under any scheduler.
 * Podmuster holds such a pod for its group even without a gang label.
 *
 * @param always whether the settings say that the controller makes one for every workload
 * @param providerOf the gang API under which a pod names one of them
 * @param levelOf which pods share that group
 */
public record OwnGroups(
    Predicate<Settings> always,
    Function<Field, Optional<GangScheduler>> providerOf,
    Function<Field, Optional<Level>> levelOf) {}
